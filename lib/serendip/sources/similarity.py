"""Reads the file that `similarity.table` names."""

import pyarrow as pa
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from serendip.categories import MAX_CATEGORIES
from serendip.config.input import InputSettings
from serendip.sources.columnar import mapped
from serendip.sources.kinds import SIMILARITIES
from serendip.sources.lookup import read_lookup
from serendip.sources.spellings import mended

# A cosine computed in single precision can miss its bounds by this much.
_ROUNDING = 1e-6


def read_similarity(spark: SparkSession, path: str) -> pa.Table:
    """`category_a`, `category_b` and `similarity`, from 0 to 1. Raises `InputError` for any unusable row."""
    in_range = F.col("similarity").between(-_ROUNDING, 1 + _ROUNDING)
    table = read_lookup(
        spark,
        str(path),
        SIMILARITIES,
        InputSettings(),
        numbers=("similarity",),
        fault=F.when(~in_range, "the similarity is not between 0 and 1"),
        limit=MAX_CATEGORIES**2,
    )
    return pa.table(
        {
            "category_a": mapped(table["category_a"], mended),
            "category_b": mapped(table["category_b"], mended),
            "similarity": table["similarity"].to_numpy().clip(0, 1),
        }
    )
