"""Reads the small tables that the driver holds whole."""

import pyarrow as pa
from pyspark.sql import Column, SparkSession
from pyspark.sql import functions as F

from serendip.config.input import InputSettings
from serendip.errors import InputError
from serendip.sources.columns import Wanted
from serendip.sources.delimited import NOT_UTF8
from serendip.sources.kinds import Kind
from serendip.sources.reader import encoding_remedy, read_source, reading
from serendip.sources.rows import cleaned
from serendip.sources.values import number


def read_lookup(
    spark: SparkSession,
    path: str,
    kind: Kind,
    settings: InputSettings,
    *,
    numbers: tuple[str, ...],
    fault: Column,
    limit: int,
) -> pa.Table:
    """A column for each role. One bad row would change every result, so it is an error and not a reject."""
    wanted = Wanted(kind)
    rows = cleaned(read_source(spark, path, wanted, settings).rows)
    rows = rows.withColumns({name: number(F.col(name)) for name in numbers})
    lacking = [
        F.when(F.col(role).isNull(), f"no {'readable ' * (role in numbers)}{role}") for role in kind.required
    ]
    rows = rows.withColumn("reason", F.coalesce("reason", *lacking, fault))
    rows = rows.withColumn("row", F.when(F.col("reason").isNotNull(), F.make_valid_utf8("row")))
    with reading(path):
        table = rows.drop("source").limit(limit + 1).toArrow()
    if not 0 < len(table) <= limit:
        amount = f"more than {limit:,} rows, the limit" if len(table) else "no rows"
        raise InputError(f"{path} has {amount}. Check that it is the file of {kind.noun}.")
    if faulty := table.select(["reason", "row"]).drop_null().slice(0, 1).to_pylist():
        reason, row = faulty[0]["reason"], faulty[0]["row"]
        remedy = encoding_remedy(wanted) if reason == NOT_UTF8 else "Correct or remove that row"
        raise InputError(f"{path} has a row that cannot be used ({reason}): {row[:200]!r}. {remedy}.")
    return table.drop_columns(["reason", "row"])
