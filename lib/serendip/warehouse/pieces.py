"""Rows that stay in Arrow from one Python function to the next, and become Spark's rows only on demand."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import pyarrow as pa

from serendip.warehouse.parcels import from_parcel, to_parcel
from serendip.warehouse.table import Table
from serendip.warehouse.tables import as_declared

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

Batches = Iterable[pa.RecordBatch]
Reader = Callable[[Batches, list[str]], Iterable[pa.Table]]
Use = Callable[[Iterable[pa.Table]], Batches]
Keep = Callable[["DataFrame"], "DataFrame"]

ROWS_PER_PIECE = 1_000_000
_ROWS_PER_BATCH = 100_000


@dataclass(frozen=True)
class Pieces:
    """On an executor, `reader` turns a partition of `carrier` into Arrow tables with the given columns.

    Their text may be dictionaries. `native` is the same rows, where Spark can get them without Python.
    """

    carrier: DataFrame
    reader: Reader
    table: Table
    native: DataFrame | None = None

    @classmethod
    def of(cls, frame: DataFrame) -> Pieces:
        schema = ", ".join(f"{name} {kind.split()[0]}" for name, kind in frame.dtypes)
        return cls(frame, _gathered, Table(schema, ""), frame)

    @classmethod
    def declared(cls, rows: DataFrame | Pieces, table: str) -> Pieces:
        """A user's DataFrame gets the columns and types of `table`."""
        return rows if isinstance(rows, Pieces) else cls.of(as_declared(rows, table))

    @classmethod
    def in_parcels(cls, parcels: DataFrame, table: Table) -> Pieces:
        """The rows in a column of parcels."""
        return cls(parcels, _opened, table)

    @property
    def frame(self) -> DataFrame:
        if self.native is not None:
            return self.native
        return self.mapped(partial(_plain_batches, self.table.arrow), self.table.schema)

    def select(self, *columns: str) -> Pieces:
        native = None if self.native is None else self.native.select(*columns)
        if native is not None and self.carrier is self.native:
            return Pieces.of(native)
        return replace(self, table=self.table.only(*columns), native=native)

    def mapped(self, use: Use, schema: str) -> DataFrame:
        """What `use` makes of each partition's tables."""
        return self.carrier.mapInArrow(partial(_used, self.reader, self.table.columns, use), schema)

    def kept(self, keep: Keep | None) -> Pieces:
        """With `keep`, the rows are worked out now and stored, so that they are cheap to use again."""
        return Pieces.in_parcels(keep(self.parcels()), self.table) if keep else self

    def parcels(self) -> DataFrame:
        return self.mapped(_as_parcels, "parcel binary")

    def collected(self) -> pa.Table:
        """On the driver, so only for what is small."""
        tables = (from_parcel(row.parcel).cast(self.table.arrow) for row in self.parcels().collect())
        return pa.concat_tables([self.table.arrow.empty_table(), *tables])


def drained(batches: Batches) -> Iterator[pa.RecordBatch]:
    """Takes all input before any output is given: a TCP socket that is full both ways can stall for good."""
    waiting = deque(batches)
    while waiting:
        yield waiting.popleft()


def _used(reader: Reader, columns: list[str], use: Use, batches: Batches) -> Iterator[pa.RecordBatch]:
    return iter(use(table.select(columns) for table in reader(batches, columns) if len(table)))


def _gathered(batches: Batches, columns: list[str]) -> Iterator[pa.Table]:
    waiting: list[pa.RecordBatch] = []
    for batch in batches:
        waiting.append(batch)
        if sum(map(len, waiting)) >= ROWS_PER_PIECE:
            yield pa.Table.from_batches(waiting).combine_chunks()
            waiting = []
    if waiting:
        yield pa.Table.from_batches(waiting).combine_chunks()


def _opened(batches: Batches, columns: list[str]) -> Iterator[pa.Table]:
    for batch in drained(batches):
        yield from (from_parcel(parcel.as_buffer()) for parcel in batch[0])


def _as_parcels(tables: Iterable[pa.Table]) -> Batches:
    for table in tables:
        yield pa.record_batch({"parcel": [to_parcel(table)]})


def _plain_batches(schema: pa.Schema, tables: Iterable[pa.Table]) -> Batches:
    for table in tables:
        yield from (batch.cast(schema) for batch in table.to_batches(_ROWS_PER_BATCH))
