"""Reads and writes a table's Parquet files with Arrow, on the executors."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from math import ceil
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from serendip.warehouse.dictionaries import with_dictionaries
from serendip.warehouse.pieces import ROWS_PER_PIECE, Batches

_BYTES_PER_TASK = 24 << 20
_ROWS_PER_FILE = 200_000
_TEXT = pa.dictionary(pa.int32(), pa.string())


class Share(NamedTuple):
    """Of the row groups of the file at `path`, every `of`-th from `number` on."""

    path: Path
    number: int = 0
    of: int = 1


def dealt(sizes: dict[Path, int]) -> list[list[Share]]:
    """The shares of each task."""
    parts = {path: ceil(size / _BYTES_PER_TASK) for path, size in sizes.items()}
    largest_first = sorted(sizes, key=lambda path: -sizes[path] / parts[path])
    shares = [Share(path, number, parts[path]) for path in largest_first for number in range(parts[path])]
    tasks = max(ceil(sum(sizes.values()) / _BYTES_PER_TASK), 1)
    return [shares[task::tasks] for task in range(tasks)]


def read_shares(
    shares: Sequence[Sequence[Share]], regions: Collection[str] | None, tasks: Batches, columns: list[str]
) -> Iterator[pa.Table]:
    """The rows of `regions`, or of all, for the tasks whose numbers are in `tasks`."""
    for task in _numbers(tasks):
        for share in shares[task]:
            for table in _row_groups(share, columns, regions):
                yield table if regions is None else table.filter(_is_in(table, regions))


def write_files(folder: Path, schema: pa.Schema, tables: Iterable[pa.Table]) -> Iterator[Path]:
    """A file ends with the table that fills it. Small files leave a patch little to copy."""
    coded = pa.schema([field.with_type(_TEXT) if field.type == pa.string() else field for field in schema])
    few_values = [field.name for field in coded if field.type == _TEXT or pa.types.is_integer(field.type)]
    options = {"use_dictionary": few_values, "write_statistics": schema.names[:1], "store_schema": False}
    tables = filter(len, tables)
    for first in tables:
        path, rows = folder / f"part-{uuid4()}.snappy.parquet", 0
        with pq.ParquetWriter(path, coded, **options) as writer:
            for table in chain([first], tables):
                # A dictionary is written whole, so it must not name anyone whose rows were taken out.
                writer.write_table(with_dictionaries(table.select(schema.names)).cast(coded), len(table))
                if (rows := rows + len(table)) >= _ROWS_PER_FILE:
                    break
        yield path


def written_paths(folder: Path, schema: pa.Schema, tables: Iterable[pa.Table]) -> Batches:
    for path in write_files(folder, schema, tables):
        yield pa.record_batch({"path": [str(path)]})


def copies_without(
    regions: Collection[str], paths: Sequence[Path], folder: Path, schema: pa.Schema, tasks: Batches
) -> Iterator[pa.RecordBatch]:
    """The number of each file that has rows of `regions`, and the paths of a copy without them."""
    for number in _numbers(tasks):
        share = Share(paths[number])
        if any(pc.any(_is_in(table, regions)).as_py() for table in _row_groups(share, ["region"], regions)):
            rest = (
                table.filter(pc.invert(_is_in(table, regions))) for table in _row_groups(share, schema.names)
            )
            copies = pa.array([list(map(str, write_files(folder, schema, rest)))], pa.list_(pa.string()))
            yield pa.record_batch({"number": [number], "paths": copies})


def statistics(metadata: pq.FileMetaData) -> str:
    """For Delta's log: the number of rows, and the range of regions, by which readers skip the file."""
    ranges = [_region_range(metadata, group) for group in range(metadata.num_row_groups)]
    known = [bounds for bounds in ranges if bounds]
    found: dict[str, object] = {"numRecords": metadata.num_rows}
    if known and known == ranges:
        found["minValues"] = {"region": min(low for low, _ in known)}
        found["maxValues"] = {"region": max(high for _, high in known)}
    return json.dumps(found)


def _numbers(tasks: Batches) -> list[int]:
    return [number for batch in tasks for number in batch[0].to_pylist()]


def _row_groups(
    share: Share, columns: list[str], regions: Collection[str] | None = None
) -> Iterator[pa.Table]:
    """Passes over those that cannot hold any of `regions`."""
    schema = pq.read_schema(share.path)
    texts = [field.name for field in schema if pa.types.is_string(field.type)]
    with pq.ParquetFile(share.path, read_dictionary=texts, coerce_int96_timestamp_unit="us") as file:
        for group in range(share.number, file.num_row_groups, share.of):
            bounds = _region_range(file.metadata, group)
            if regions is None or not bounds or any(bounds[0] <= region <= bounds[1] for region in regions):
                yield from map(pa.table, file.iter_batches(2 * ROWS_PER_PIECE, [group], columns, False))


def _region_range(metadata: pq.FileMetaData, group: int) -> tuple[str, str] | None:
    column = metadata.row_group(group).column(0)
    known = column.path_in_schema == "region" and column.statistics and column.statistics.has_min_max
    return (column.statistics.min, column.statistics.max) if known else None


def _is_in(table: pa.Table, regions: Collection[str]) -> pa.Array:
    column = table["region"].combine_chunks()
    return pc.is_in(column.dictionary, pa.array(list(regions), pa.string())).take(column.indices)
