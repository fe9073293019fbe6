"""Reads the file or table that `evaluate.lists` names."""

from pyspark.sql import DataFrame, SparkSession

from serendip.config.input import InputSettings
from serendip.sources.kinds import LISTS
from serendip.sources.lookup import checked_rows, refuse_faulty
from serendip.sources.reader import reading


def read_lists(spark: SparkSession, path: str) -> DataFrame:
    """A column for each role that it has. Raises `InputError` for any unusable row."""
    rows = checked_rows(spark, path, LISTS, InputSettings(), numbers=("rank", "score"))
    with reading(path):
        refuse_faulty(path, LISTS, rows.select("reason", "row").dropna().limit(1).toArrow())
    return rows.drop("reason", "row")
