"""Reads any input as rows with a column for each role."""

import re
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial, reduce
from typing import NamedTuple

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from serendip.config.input import InputSettings
from serendip.errors import InputError, SerendipError
from serendip.sources import structured
from serendip.sources.columns import Wanted
from serendip.sources.delimited import split_fields
from serendip.sources.layout import SEPARATORS, Layout, detect_layout
from serendip.sources.lines import MAX_LINE, read_head, read_lines
from serendip.sources.locations import File, Files, StoredTable, first_cause, locate
from serendip.wording import counted

_PARQUET, _JSON_LINES = "Parquet", "JSON Lines"
_NAME_ENCODING = "Give its encoding as input.encoding, input.pois_encoding or input.cities_encoding"
_READ_FAILURE = re.compile(
    "FAILED_READ_FILE|CANNOT_READ_FILE|CANNOT_MERGE|PARQUET_TYPE|COLUMN_ALREADY|Unicode"
)


class Source(NamedTuple):
    """`rows` has `source`, `row`, the `reason` why a row is unusable, and a column for each role found.

    `size` is a rough number of rows.
    """

    path: str
    rows: DataFrame
    notes: list[str]
    size: int


def read_source(spark: SparkSession, path: str, wanted: Wanted, settings: InputSettings) -> Source:
    """Raises `InputError` where the input is missing, empty, unreadable or lacks a column."""
    with reading(path):
        location = locate(spark, path)
        if isinstance(location, StoredTable):
            table = location.read(spark)
            return Source(path, structured.table_rows(path, table, wanted), [], table.count())
        return _read_files(spark, path, location, wanted, settings)


@contextmanager
def reading(path: str) -> Iterator[None]:
    """Turns Spark's failure to read a damaged file into one sentence."""
    try:
        yield
    except SerendipError:
        raise
    except Exception as error:  # Its class differs between Spark Connect and a classic session.
        if not _READ_FAILURE.search(str(error)):
            raise
        file = re.search(r"while reading file (\S+?)\.?\s", str(error))
        undecodable = re.search(r"Unicode\w*Error: (.*)", str(error))
        cause = undecodable[1] if undecodable else first_cause(error)
        remedy = _NAME_ENCODING if undecodable else "Check that it is whole, or export it again"
        raise InputError(f"{file[1] if file else path} cannot be read: {cause}. {remedy}.") from error


def encoding_remedy(wanted: Wanted) -> str:
    setting = wanted.kind.encoding_setting
    return "Save it as UTF-8" + (f", or set input.{setting}, such as to cp1252 or utf-16" if setting else "")


def _read_files(
    spark: SparkSession, path: str, found: Files, wanted: Wanted, settings: InputSettings
) -> Source:
    encoding = wanted.kind.encoding(settings)
    groups = _by_format(spark, found.files, wanted, encoding)
    if not groups:
        raise InputError(f"{path} is empty. Check the path, or export the {wanted.kind.noun} again.")
    frames, notes = [], []
    for form, files in groups.items():
        if isinstance(form, Layout):
            lines = read_lines(spark, files, encoding, form.multiline or settings.multiline)
            frames.append(split_fields(lines, form))
            if form.titles:
                notes.append(
                    f"Skipped {counted(len(form.titles), 'line')} above the table in {files[0].path}."
                )
        elif form == _JSON_LINES:
            frames.append(structured.json_rows(path, read_lines(spark, files, encoding), wanted))
        else:
            frames.append(structured.parquet_rows(spark, path, found._replace(files=files), wanted))
    if len({frozenset(frame.dtypes) for frame in frames}) > 1:
        examples = " and ".join(files[0].path for files in groups.values())
        raise InputError(f"{examples} do not have the same columns. Give a path to files of one kind.")
    rows = reduce(lambda first, second: first.unionByName(second), frames)
    return Source(
        path, _with_folder_region(rows, found.files[0], wanted), notes, sum(map(_rough_rows, found.files))
    )


def _rough_rows(file: File) -> int:
    return file.size // (12 if file.path.endswith((".gz", ".bz2", ".parquet")) else 60)


def _by_format(
    spark: SparkSession, files: list[File], wanted: Wanted, encoding: str | None
) -> dict[Layout | str, list[File]]:
    """Every file is looked at, since two exports may order their columns differently."""
    groups = defaultdict(list)
    with ThreadPoolExecutor(8) as pool:
        forms = pool.map(partial(_format, spark, wanted=wanted, encoding=encoding), files)
        for file, form in zip(files, forms, strict=True):
            if form:
                groups[form].append(file)
    return groups


def _format(spark: SparkSession, file: File, wanted: Wanted, encoding: str | None) -> Layout | str | None:
    """None for a file with nothing in it."""
    if not file.size:
        return None
    if file.path.endswith(".parquet"):
        return _PARQUET
    head = read_head(spark, file, encoding)
    if head.startswith("PAR1"):
        return _PARQUET
    if not head.strip(SEPARATORS + '"\r\n\u00a0'):
        return None
    _check_text(file.path, head, wanted)
    return (
        _JSON_LINES if re.search(r'\A\s*(.*\n)?\s*\{\s*"', head) else detect_layout(file.path, head, wanted)
    )


def _check_text(path: str, head: str, wanted: Wanted) -> None:
    if head.startswith("PK\x03\x04"):
        raise InputError(f"{path} is a zip archive or a workbook, not text. Unpack it, or save it as CSV.")
    start = head[:4096]
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", start)) > max(2, len(start) // 50):
        raise InputError(
            f"{path} is a binary file, or text that is not UTF-8. {encoding_remedy(wanted)}. "
            "The formats that can be read are CSV, TSV, JSON Lines, Parquet and Delta."
        )
    if re.match(r"\s*(\[\s*\{|\{\s*\n)", head):
        raise InputError(
            f"{path} is one JSON document, not JSON Lines. Save it with one object on each line."
        )
    if re.match(rf"\s*[^\r\n]{{{MAX_LINE + 1}}}", head):
        raise InputError(
            f"{path} starts with a line longer than {MAX_LINE:,} bytes, the limit. Give each row a line."
        )


def _with_folder_region(rows: DataFrame, file: File, wanted: Wanted) -> DataFrame:
    """Spark writes a partition column as folders such as `city=Tokyo`, and leaves it out of the files."""
    keys = re.findall(r"/(\w+)=[^/]*(?=/)", file.path)
    named = [key for key in keys if "region" in wanted.recognised([key])]
    if "region" in rows.columns or wanted.chosen.get("region") == "" or not named:
        return rows
    value = F.replace(F.regexp_extract("source", f"/{named[-1]}=([^/]*)/", 1), F.lit("+"), F.lit("%252B"))
    return rows.withColumn("region", F.try_url_decode(F.try_url_decode(value)))
