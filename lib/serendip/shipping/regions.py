"""Hands each region's rows of several tables to a function on an executor, as Arrow.

Rows travel in parcels, so Spark sorts and moves thousands of values, not millions.
"""

import json
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial, reduce
from itertools import groupby
from typing import NamedTuple

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from serendip.shipping.packing import SHIPPED, pack, plain_batches, repeated, side_by_side
from serendip.shipping.planning import Plan
from serendip.warehouse.parcels import to_parcel
from serendip.warehouse.tables import Table

Keep = Callable[[DataFrame], DataFrame]


class Block(NamedTuple):
    """Share `number`, `of` so many, of the work on a region."""

    region: str
    number: int
    of: int
    tables: dict[str, pa.Table]


Work = Callable[[Block], Iterable[pa.Table]]


@dataclass(frozen=True)
class Shippable:
    """A table's `rows`, and if they were kept that way, the same as `parcels`: one for each column."""

    rows: DataFrame
    parcels: DataFrame | None = None

    def select(self, *columns: str) -> "Shippable":
        return Shippable(
            self.rows.select(*columns), None if self.parcels is None else self.parcels.select(*columns)
        )

    def shipped(self, name: str, key: str, plan: Plan) -> DataFrame:
        if self.parcels is None:
            return self.rows.mapInArrow(partial(pack, name, key, plan.blocks), SHIPPED)
        several = json.dumps({region: count for region, count in plan.blocks.items() if count > 1})
        blocks = F.coalesce(
            F.try_element_at(F.from_json(F.lit(several), "map<string,int>"), "region"), F.lit(1)
        )
        return self.parcels.select(
            "region",
            F.explode(F.sequence(F.lit(0), blocks - 1)).alias("block"),
            F.lit(name).alias("table"),
            F.array(*self.parcels.columns[1:]).alias("parcels"),
        )


def map_regions(
    tables: Mapping[str, Shippable],
    plan: Plan,
    work: Work,
    result: Table,
    keep: Keep | None = None,
    key: str = "region",
) -> Shippable:
    """The rows that `work` gives for every block of every region in `plan`. It may leave out the region.

    Each block gets all of its region's rows, unless a table has the integer column `packing.LOT`: then the
    rows are dealt out, and those of one lot stay together. Any column can be the `key` that stands for the
    region. With `keep`, the result is worked out now, and can be shipped again without becoming rows.
    """
    shipped = (table.shipped(name, key, plan) for name, table in tables.items())
    blocks = reduce(lambda left, right: left.union(right), shipped).repartition(plan.tasks, "region", "block")
    blocks = blocks.sortWithinPartitions("region", "block")
    if keep is None:
        return Shippable(blocks.mapInArrow(partial(_as_rows, plan.blocks, work, result.arrow), result.schema))
    columns = [name for name in result.columns if name != "region"]
    schema = ", ".join(["region string", *(f"{name} binary" for name in columns)])
    parcels = keep(blocks.mapInArrow(partial(_as_parcels, plan.blocks, work, columns), schema))
    return Shippable(rows_in(parcels, result), parcels)


def rows_in(parcels: DataFrame, table: Table) -> DataFrame:
    """The rows of `table` in `parcels`, whose first column is the region of those that name none."""
    return parcels.mapInArrow(partial(_opened_rows, table.arrow), table.schema)


def _as_rows(
    blocks: Mapping[str, int], work: Work, schema: pa.Schema, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    for region, table in _results(blocks, work, batches):
        yield from plain_batches(_with_region(table, region), schema)


def _as_parcels(
    blocks: Mapping[str, int], work: Work, columns: list[str], batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    for region, table in _results(blocks, work, batches):
        yield pa.record_batch(
            {"region": [region], **{name: [to_parcel(table.select([name]))] for name in columns}}
        )


def _opened_rows(schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in _drained(batches):
        for region, *parcels in zip(*batch.columns, strict=True):
            yield from plain_batches(_with_region(side_by_side(parcels), region.as_py()), schema)


def _drained(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Takes all input before any output is given: a TCP socket that is full both ways can stall for good."""
    waiting = deque(batches)
    while waiting:
        yield waiting.popleft()


def _with_region(table: pa.Table, region: str) -> pa.Table:
    return (
        table
        if "region" in table.column_names
        else table.append_column("region", repeated(region, len(table)))
    )


def _results(
    blocks: Mapping[str, int], work: Work, batches: Iterable[pa.RecordBatch]
) -> Iterator[tuple[str, pa.Table]]:
    rows = (row for batch in _drained(batches) for row in zip(*batch.columns, strict=True))
    for (region, number), shipped in groupby(rows, key=lambda row: (row[0].as_py(), row[1].as_py())):
        if region in blocks:
            for table in filter(len, work(Block(region, number, blocks[region], _tables(shipped)))):
                yield region, table


def _tables(shipped: Iterable[tuple[pa.Scalar, ...]]) -> dict[str, pa.Table]:
    parts = defaultdict(list)
    for *_, name, parcels in shipped:
        parts[name.as_py()].append(side_by_side(parcels.values))
    return {
        name: pa.concat_tables(tables).unify_dictionaries().combine_chunks() for name, tables in parts.items()
    }
