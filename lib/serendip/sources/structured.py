"""Inputs that name their own columns: tables, Parquet and JSON Lines."""

from collections.abc import Iterator

from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql import types as T

from serendip.sources.columns import Wanted
from serendip.sources.delimited import with_text
from serendip.sources.lines import source_file
from serendip.sources.locations import Files
from serendip.sources.nanoseconds import SOURCE, read_as_text
from serendip.warehouse.base import quoted

_BROKEN = "_corrupt_record"
_WHOLE_NUMBERS = ("_id", "timestamp", "region")
_WHOLE_LISTS = ("tags", "feature_", "visited", "work", "school")


def table_rows(path: str, table: DataFrame, wanted: Wanted, source: Column | None = None) -> DataFrame:
    """The rows of a typed table. A row's text, for `rejects`, is its used columns as JSON."""
    record = F.struct(*(table[quoted(name)] for name in table.columns))
    values = _values(path, record, table.schema, wanted)
    text = F.to_json(F.struct(*values), {"timeZone": "UTC"})
    return table.select(
        (F.lit(path) if source is None else source).alias("source"),
        text.alias("row"),
        F.lit(None).cast("string").alias("reason"),
        *values,
    )


def parquet_rows(spark: SparkSession, path: str, found: Files, wanted: Wanted) -> DataFrame:
    reader = spark.read.option("mergeSchema", len(found.files) > 1)
    if found.root:
        reader = reader.option("basePath", found.root)
    try:
        return table_rows(
            path, reader.parquet(*(file.address for file in found.files)), wanted, source_file()
        )
    except AnalysisException as error:
        if "NANOS" not in str(error):
            raise
    return table_rows(path, read_as_text(spark, found.files), wanted, F.col(SOURCE))


def json_rows(path: str, lines: DataFrame, wanted: Wanted) -> DataFrame:
    """Keys are gathered from every line, since a writer may leave out those that have no value."""
    lines = with_text(lines)
    shape = F.schema_of_variant_agg(F.when(F.ltrim("row").startswith("{"), F.try_parse_json("row")))
    found = lines.select(shape).collect()[0][0]
    inferred = T.DataType.fromDDL(found.replace("OBJECT<", "STRUCT<"))
    schema = _as_text(inferred) if isinstance(inferred, T.StructType) else T.StructType()
    record = F.col("record")
    parsed = F.from_json("row", T.StructType([*schema, T.StructField(_BROKEN, T.StringType())]))
    reason = F.coalesce("reason", F.when(record[_BROKEN].isNotNull(), "cut off, or not a JSON object"))
    return lines.withColumn("record", parsed).select(
        "source", "row", reason.alias("reason"), *_values(path, record, schema, wanted)
    )


def _as_text(schema: T.StructType) -> T.StructType:
    """Every value is read as it is written, so that no id passes through a number."""
    fields = T.StructType()
    for field in schema:
        if isinstance(field.dataType, T.StructType):
            fields.add(field.name, _as_text(field.dataType))
        else:
            is_list = isinstance(field.dataType, T.ArrayType)
            fields.add(field.name, T.ArrayType(T.StringType()) if is_list else T.StringType())
    return fields


def _values(path: str, record: Column, schema: T.StructType, wanted: Wanted) -> list[Column]:
    leaves = list(_leaves(record, schema))
    positions = wanted.positions(path, [name for name, _, _ in leaves])
    return [_plain(role, *leaves[index][1:]).alias(role) for role, index in positions.items()]


def _leaves(
    record: Column, schema: T.StructType, prefix: str = ""
) -> Iterator[tuple[str, Column, T.DataType]]:
    """Each column under its dotted name, such as `venue.id`."""
    for field in schema:
        if isinstance(field.dataType, T.StructType):
            yield from _leaves(record[field.name], field.dataType, f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, record[field.name], field.dataType


def _plain(role: str, value: Column, kind: T.DataType) -> Column:
    """A value as the text that a CSV file would hold. Only an instant stays typed."""
    if isinstance(kind, T.ArrayType):
        whole = role.startswith(_WHOLE_LISTS)
        return F.to_json(value) if whole else _plain(role, F.get(value, 0), kind.elementType)
    if isinstance(kind, T.TimestampType) and role == "timestamp":
        return value
    if isinstance(kind, T.BinaryType):
        return F.coalesce(F.try_validate_utf8(value.cast("string")), F.lower(F.hex(value)))
    if isinstance(kind, T.FractionalType) and role.endswith(_WHOLE_NUMBERS):
        # pandas stores whole numbers as floats once one of them is missing.
        return F.regexp_replace(value.try_cast("decimal(38,9)").cast("string"), r"\.?0+$|E-9$", "")
    return value.cast("string")
