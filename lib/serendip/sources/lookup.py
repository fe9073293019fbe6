"""Reads the tables in which one bad row would change every result, and so is an error, not a reject."""

import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from serendip.config.input import InputSettings
from serendip.errors import InputError
from serendip.sources.columns import Wanted
from serendip.sources.delimited import NOT_UTF8
from serendip.sources.kinds import Kind
from serendip.sources.lines import reject_text
from serendip.sources.reader import encoding_remedy, read_source, reading
from serendip.sources.rows import cleaned, present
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
    """A column for each role, of a small table that the driver holds whole."""
    rows = checked_rows(spark, path, kind, settings, numbers, fault)
    with reading(path):
        table = rows.limit(limit + 1).toArrow()
    if not 0 < len(table) <= limit:
        amount = f"more than {limit:,} rows, the limit" if len(table) else "no rows"
        raise InputError(f"{path} has {amount}. Check that it is the file of {kind.noun}.")
    refuse_faulty(path, kind, table)
    return table.drop_columns(["reason", "row"])


def checked_rows(
    spark: SparkSession,
    path: str,
    kind: Kind,
    settings: InputSettings,
    numbers: tuple[str, ...],
    *faults: Column,
) -> DataFrame:
    """A column for each role, and for a row that cannot be used, the `reason` and the `row` itself."""
    rows = cleaned(read_source(spark, path, Wanted(kind), settings).rows)
    figures = present(rows, numbers)
    rows = rows.withColumns({name: F.nanvl(number(F.col(name)), F.lit(None)) for name in figures})
    lacking = [
        F.when(F.col(role).isNull(), f"no {'readable ' * (role in numbers)}{role}")
        for role in dict.fromkeys([*kind.required, *figures[:1]])
    ]
    rows = rows.withColumn("reason", F.coalesce("reason", *lacking, *faults))
    text = F.when(F.col("reason").isNotNull(), reject_text(F.col("row")))
    return rows.withColumn("row", text).drop("source")


def refuse_faulty(path: str, kind: Kind, rows: pa.Table) -> None:
    if faulty := rows.select(["reason", "row"]).drop_null().slice(0, 1).to_pylist():
        reason, row = faulty[0]["reason"], faulty[0]["row"]
        remedy = encoding_remedy(Wanted(kind)) if reason == NOT_UTF8 else "Correct or remove that row"
        raise InputError(f"{path} has a row that cannot be used ({reason}): {row[:200]!r}. {remedy}.")
