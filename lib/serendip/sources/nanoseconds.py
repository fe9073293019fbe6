"""Parquet with times in nanoseconds, which pandas writes by default and Spark cannot open."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import types as T

from serendip.sources.lines import whole_files
from serendip.sources.locations import File

SOURCE = "_source"


def read_as_text(spark: SparkSession, files: list[File]) -> DataFrame:
    """Every column but the lists, as text, and each row's file as `SOURCE`. Arrow reads on the executors."""
    contents = whole_files(spark, files, "has times in nanoseconds")
    names = list(dict.fromkeys(row.name for row in contents.mapInArrow(_names, "name string").collect()))
    schema = T.StructType([T.StructField(name, T.StringType()) for name in (SOURCE, *names)])
    return contents.mapInArrow(partial(_rows, names=names), schema)


def _opened(batches: Iterator[pa.RecordBatch]) -> Iterator[tuple[str, pq.ParquetFile]]:
    for batch in batches:
        for source, content in zip(batch["source"].to_pylist(), batch["content"], strict=True):
            yield source, pq.ParquetFile(pa.BufferReader(content.as_buffer()))


def _names(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for _, file in _opened(batches):
        fields = file.schema_arrow.empty_table().flatten().schema
        yield pa.record_batch(
            {"name": [field.name for field in fields if not pa.types.is_nested(field.type)]}
        )


def _rows(batches: Iterator[pa.RecordBatch], names: list[str]) -> Iterator[pa.RecordBatch]:
    for source, file in _opened(batches):
        for batch in file.iter_batches():
            table = pa.table(batch).flatten()
            absent = pa.nulls(len(table), pa.string())
            texts = {name: _text(table[name]) if name in table.column_names else absent for name in names}
            yield from pa.table({SOURCE: pa.repeat(source, len(table)), **texts}).to_batches()


def _text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_timestamp(column.type) and column.type.tz:
        column = column.cast(pa.timestamp(column.type.unit, "UTC"))
    return column.cast(pa.string())
