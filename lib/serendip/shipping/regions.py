"""Hands each region's rows of several tables to a function on an executor, as Arrow.

Rows travel in parcels, so Spark sorts and moves thousands of values, not millions.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial, reduce
from itertools import groupby
from typing import NamedTuple

import pyarrow as pa

from serendip.shipping.packing import SHIPPED, pack
from serendip.shipping.planning import Plan
from serendip.warehouse.dictionaries import repeated
from serendip.warehouse.parcels import from_parcel, to_parcel
from serendip.warehouse.pieces import Batches, Keep, Pieces, drained
from serendip.warehouse.table import Table


class Block(NamedTuple):
    """Share `number`, `of` so many, of the work on a region. The text in `tables` is in dictionaries."""

    region: str
    number: int
    of: int
    tables: dict[str, pa.Table]


Work = Callable[[Block], Iterable[pa.Table]]


def map_regions(
    tables: Mapping[str, Pieces],
    plan: Plan,
    work: Work,
    result: Table,
    key: str = "region",
    dealt_by: str | None = None,
) -> Pieces:
    """The rows that `work` gives for every block of every region in `plan`. It may leave out the region.

    Each block gets all of its region's rows, or else they are dealt out, and those that agree in the column
    `dealt_by` stay together. Any column can be the `key` that stands for the region.
    """
    shipped = (
        rows.mapped(partial(pack, name, key, plan.blocks, dealt_by), SHIPPED) for name, rows in tables.items()
    )
    blocks = reduce(lambda left, right: left.union(right), shipped).repartition(plan.tasks, "region", "block")
    return Pieces(
        blocks.sortWithinPartitions("region", "block"), partial(_results, plan.blocks, work), result
    )


def map_regions_to_several(
    tables: Mapping[str, Pieces],
    plan: Plan,
    work: Callable[[Block], Mapping[str, pa.Table]],
    results: Mapping[str, Table],
    keep: Keep | None,
    key: str = "region",
) -> dict[str, Pieces]:
    """`map_regions` for work that gives several tables. With `keep` it is done only once."""
    columns = Table(", ".join(f"{name} binary" for name in results), "A parcel for each result.")
    parcels = map_regions(tables, plan, partial(_in_parcels, work), columns, key).frame
    parcels = keep(parcels) if keep else parcels
    return {name: Pieces.in_parcels(parcels.select(name), table) for name, table in results.items()}


def with_region(table: pa.Table, region: str) -> pa.Table:
    if "region" in table.column_names:
        return table
    return table.append_column("region", repeated(region, len(table)))


def _in_parcels(work: Callable[[Block], Mapping[str, pa.Table]], block: Block) -> Iterator[pa.Table]:
    yield pa.table({name: [to_parcel(table)] for name, table in work(block).items()})


def _results(
    blocks: Mapping[str, int], work: Work, batches: Batches, columns: list[str]
) -> Iterator[pa.Table]:
    rows = (row for batch in drained(batches) for row in zip(*batch.columns, strict=True))
    for (region, number), shipped in groupby(rows, key=lambda row: (row[0].as_py(), row[1].as_py())):
        for table in work(Block(region, number, blocks[region], _tables(shipped))):
            yield with_region(table, region)


def _tables(shipped: Iterable[tuple[pa.Scalar, ...]]) -> dict[str, pa.Table]:
    parts = defaultdict(list)
    for *_, name, parcel in shipped:
        parts[name.as_py()].append(from_parcel(parcel.as_buffer()))
    return {
        name: pa.concat_tables(tables, promote_options="permissive").unify_dictionaries().combine_chunks()
        for name, tables in parts.items()
    }
