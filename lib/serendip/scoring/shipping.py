"""Hands each region's rows of several tables to a function on an executor, as Arrow.

Rows are packed into parcels before the shuffle, so Spark sorts and moves thousands of values, not millions.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial, reduce
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from serendip.scoring.planning import Plan
from serendip.warehouse.parcels import from_parcel, to_parcel

LOT = "lot"

_PARCELS = "region string, block int, table string, parcel binary"
_ROWS_PER_PACKING = 1_000_000


class Block(NamedTuple):
    """Share `number`, `of` so many, of the work on a region."""

    region: str
    number: int
    of: int
    tables: dict[str, pa.Table]


def map_regions(
    tables: Mapping[str, DataFrame],
    plan: Plan,
    work: Callable[[Block], Iterable[pa.RecordBatch]],
    schema: str,
) -> DataFrame:
    """The rows that `work` gives for every block of every region in `plan`.

    Each block gets all of its region's rows, unless a table has the integer column `LOT`: then the rows are
    dealt out, and those of one lot stay together.
    """
    parcels = (
        frame.mapInArrow(partial(_pack, name, plan.blocks), _PARCELS) for name, frame in tables.items()
    )
    return (
        reduce(lambda left, right: left.union(right), parcels)
        .repartition(plan.tasks, "region", "block")
        .sortWithinPartitions("region", "block")
        .mapInArrow(partial(_unpack, plan.blocks, work), schema)
    )


def _pack(
    name: str, blocks: Mapping[str, int], batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    for table in _gathered(batches):
        rows: list[tuple[str, int, str, bytes]] = []
        for region, part in _by_region(table):
            rows += [(region, block, name, parcel) for block, parcel in _parcels(part, blocks.get(region, 0))]
        if rows:
            regions, numbers, names, parcels = zip(*rows, strict=True)
            columns = [regions, pa.array(numbers, pa.int32()), names, parcels]
            yield pa.record_batch(columns, names=["region", "block", "table", "parcel"])


def _parcels(rows: pa.Table, blocks: int) -> Iterator[tuple[int, bytes]]:
    if LOT in rows.column_names and blocks > 1:
        owners = rows[LOT].to_numpy() % blocks
        for block in np.unique(owners).tolist():
            yield block, to_parcel(with_dictionaries(rows.filter(owners == block)))
    else:
        yield from enumerate([to_parcel(with_dictionaries(rows))] * blocks)


def _gathered(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    waiting: list[pa.RecordBatch] = []
    for batch in batches:
        waiting.append(batch)
        if sum(map(len, waiting)) >= _ROWS_PER_PACKING:
            yield pa.Table.from_batches(waiting).combine_chunks()
            waiting = []
    if sum(map(len, waiting)):
        yield pa.Table.from_batches(waiting).combine_chunks()


def _by_region(table: pa.Table) -> Iterator[tuple[str, pa.Table]]:
    regions = table["region"].chunk(0).dictionary_encode()
    codes = regions.indices.to_numpy()
    rows = table.drop_columns("region")
    if np.any(codes[1:] < codes[:-1]):
        rows = rows.take(pc.sort_indices(regions.indices))
    sizes = np.bincount(codes)
    for region, end, size in zip(regions.dictionary.to_pylist(), np.cumsum(sizes), sizes, strict=True):
        yield region, rows.slice(end - size, size)


def with_dictionaries(table: pa.Table) -> pa.Table:
    is_text = (pa.string(), pa.large_string())
    columns = [column.dictionary_encode() if column.type in is_text else column for column in table.columns]
    return pa.table(columns, names=table.column_names)


def _unpack(
    blocks: Mapping[str, int],
    work: Callable[[Block], Iterable[pa.RecordBatch]],
    batches: Iterable[pa.RecordBatch],
) -> Iterator[pa.RecordBatch]:
    rows = (row for batch in batches for row in zip(*batch.columns, strict=True))
    for (region, number), parcels in groupby(rows, key=lambda row: (row[0].as_py(), row[1].as_py())):
        yield from work(Block(region, number, blocks[region], _opened(parcels)))


def _opened(parcels: Iterable[tuple[pa.Scalar, ...]]) -> dict[str, pa.Table]:
    parts = defaultdict(list)
    for *_, name, parcel in parcels:
        parts[name.as_py()].append(from_parcel(parcel.as_buffer()))
    return {
        name: pa.concat_tables(tables).unify_dictionaries().combine_chunks() for name, tables in parts.items()
    }
