"""Cuts the lines of a CSV or TSV file into fields."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from serendip.sources.layout import SEPARATORS, Layout
from serendip.sources.lines import MAX_LINE

NOT_UTF8 = "not UTF-8"
_END, _NO_BREAK = "\ue000", "\ue001"
_SPARE_FIELDS = 8


def with_text(lines: DataFrame) -> DataFrame:
    """Drops blank lines, and gives a `reason` to those that are too long or not text."""
    row = F.col("row")
    # TSMC2014 is ASCII but for this one word, which it spells in Latin-1.
    mended = F.replace(row, F.lit(b"Caf\xe9").cast("string"), F.lit("Café"))
    reason = (
        F.when(F.octet_length(row) > MAX_LINE, f"longer than {MAX_LINE:,} bytes")
        .when(~F.is_valid_utf8(row), NOT_UTF8)
        .alias("reason")
    )
    return (
        lines.where(F.ltrim(row, F.lit(SEPARATORS + '"\u00a0\x1a')) != "")
        .withColumn("row", F.when(F.is_valid_utf8(row), row).otherwise(mended))
        .select("source", "row", reason)
    )


def split_fields(lines: DataFrame, layout: Layout) -> DataFrame:
    """`source`, `row`, `reason` and a column for each role, for every line that holds data."""
    if skipped := [*layout.titles, *filter(None, [layout.header])]:
        # Files that were joined end to end repeat their header.
        lines = lines.where(~F.make_valid_utf8("row").isin(skipped + [f"\ufeff{line}" for line in skipped]))
    fields = F.col("fields")
    surplus = F.trim(F.array_join(F.slice(fields, layout.width + 1, MAX_LINE), ""))
    reason = (
        F.when(F.octet_length("row") > MAX_LINE, F.col("reason"))
        .when(fields.isNull(), "a quote is not closed (if values span lines, set input.multiline = true)")
        .when(F.size(fields) < layout.width, f"cut off: fewer than {layout.width} fields")
        .when((F.size(fields) > layout.width) & (surplus != ""), f"more than {layout.width} fields")
        .otherwise(F.col("reason"))
    )
    values = [F.get(fields, index).alias(role) for role, index in layout.columns]
    return _with_fields(with_text(lines), layout).select("source", "row", reason.alias("reason"), *values)


def _with_fields(lines: DataFrame, layout: Layout) -> DataFrame:
    """`fields` is null where a quote is left open. Lines without quotes are spared the CSV parser."""
    row, padded = F.col("row"), F.col("padded")
    # Spark pads a short row with nulls, so a mark is added to show where the row ends.
    marked = F.when(row.contains('"'), F.concat(row, F.lit(layout.separator + _END)))
    names = [f"field_{index}" for index in range(layout.width + _SPARE_FIELDS)]
    options = {
        "sep": layout.separator,
        "escape": '"',
        "ignoreLeadingWhiteSpace": "true",
        "lineSep": _NO_BREAK,
    }
    record = F.from_csv(marked, ", ".join(f"{name} string" for name in names), options)
    end = F.array_position(padded, _END).cast("int")
    plain = _plain_fields(row, layout.separator)
    # Most tab-separated files know no quoting, so there a lone quote is part of the text.
    is_plain = padded.isNull() | F.lit(layout.separator == "\t")
    return (
        lines.withColumn("record", record)
        .withColumn("padded", F.when(F.col("record").isNotNull(), F.array(*(f"record.{n}" for n in names))))
        .withColumn("fields", F.when(end > 0, F.slice(padded, 1, end - 1)).when(is_plain, plain))
    )


def _plain_fields(row: Column, separator: str) -> Column:
    if separator == " ":
        return F.split(F.trim(row), " +")
    return F.split(row, r"\|" if separator == "|" else separator)
