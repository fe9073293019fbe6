"""Text files as lines: the first few on the driver, all of them in Spark."""

import codecs
import io
from collections.abc import Iterator
from functools import partial
from pathlib import PurePath

import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from serendip.errors import InputError
from serendip.sources.layout import RECORD
from serendip.sources.locations import File

MAX_LINE = 100_000
MAX_WHOLE_FILE = 256 * 2**20
_HEAD_CHARACTERS = 2 * MAX_LINE
_HEAD_LINES = 1_000
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2"}


def read_head(spark: SparkSession, file: File, encoding: str | None) -> str:
    """The start of a file, up to a line's end."""
    if file.local:
        try:
            with _text(file.path, file.path, encoding, errors="replace") as stream:
                return stream.read(_HEAD_CHARACTERS) + stream.readline(MAX_LINE + 1)
        except (OSError, UnicodeError) as error:
            raise InputError(f"{file.path} cannot be read: {error}. Check the file.") from None
    start = F.substring("row", 1, MAX_LINE + 1).cast("binary")
    lines = read_lines(spark, [file], encoding).select(start).limit(_HEAD_LINES).collect()
    return b"\n".join(line[0] for line in lines).decode(errors="replace")


def read_lines(
    spark: SparkSession, files: list[File], encoding: str | None, multiline: bool = False
) -> DataFrame:
    """`source` and `row` for each line. With `multiline`, a line break within quotes ends no row."""
    if _is_utf8(encoding) and not multiline:
        lines = spark.read.text([file.address for file in files])
        return lines.select(source_file(), F.col("value").alias("row"))
    # Spark splits a file only at the line ends of UTF-8.
    contents = whole_files(spark, files, "is not UTF-8 or has line breaks within values")
    texts = contents.mapInArrow(partial(_decoded, encoding=encoding), "source string, text string")
    rows = F.regexp_extract_all("text", F.lit(RECORD if multiline else r"[^\r\n]+"), 0)
    return texts.select("source", F.explode(rows).alias("row"))


def whole_files(spark: SparkSession, files: list[File], trait: str) -> DataFrame:
    """`source` and `content`, for files that Spark cannot parse because each has some `trait`."""
    for file in files:
        if file.size > MAX_WHOLE_FILE:
            raise InputError(
                f"{file.path} is over {MAX_WHOLE_FILE // 2**20} MB, the limit for a file that {trait}. "
                "Split it into several."
            )
    contents = spark.read.format("binaryFile").load([file.address for file in files])
    return contents.select(source_file(), "content")


def source_file() -> Column:
    return F.col("_metadata.file_path").alias("source")


def reject_text(row: Column) -> Column:
    """A row as a table of rejects holds it: valid UTF-8, and no longer than a line may be."""
    return F.substring(F.make_valid_utf8(row), 1, MAX_LINE)


def _is_utf8(encoding: str | None) -> bool:
    return codecs.lookup(encoding or "utf-8").name in ("utf-8", "utf-8-sig")


def _text(source: str | pa.Buffer, name: str, encoding: str | None, errors: str) -> io.TextIOWrapper:
    stream = pa.input_stream(source, compression=_COMPRESSIONS.get(PurePath(name).suffix))
    return io.TextIOWrapper(stream, "utf-8-sig" if _is_utf8(encoding) else encoding, errors, newline="")


def _decoded(batches: Iterator[pa.RecordBatch], encoding: str | None) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        for source, content in zip(batch["source"].to_pylist(), batch["content"], strict=True):
            text = _text(content.as_buffer(), source, encoding, errors="strict").read()
            yield pa.record_batch({"source": [source], "text": [text.removeprefix("\ufeff")]})
