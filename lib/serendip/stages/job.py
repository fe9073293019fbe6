"""What a stage is given while it runs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from serendip.config import Inputs, Settings
from serendip.warehouse.base import Rows, Warehouse, within
from serendip.warehouse.pieces import Pieces
from serendip.warehouse.state import Stamp, TableState
from serendip.warehouse.tables import TABLES

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession


@dataclass
class Job:
    """One stage's view of the warehouse. It reads the versions that were current when it began.

    `sources` are the tables that it reads, and `before` those that it writes.
    Where only some `regions` have changed, it reads and replaces their rows alone. A stage that writes
    a file and no table says whether it `has_published` a new one.
    """

    warehouse: Warehouse
    settings: Settings
    inputs: Inputs
    stamp: Stamp
    sources: dict[str, TableState]
    before: dict[str, TableState]
    keep: Callable[[DataFrame], DataFrame]
    say: Callable[[str], None]
    regions: set[str] | None = None
    append: bool = False
    has_published: bool = False
    written: dict[str, TableState] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)

    @property
    def spark(self) -> SparkSession:
        return self.warehouse.spark

    def read(self, table: str, *, whole: bool = False) -> DataFrame:
        return within(self.warehouse.read(table, self._version(table)), self._regions_of(table, whole))

    def used(self, table: str) -> DataFrame | None:
        """One of the tables that the stage `uses`, if it is there."""
        return self.read(table) if table in self.sources else None

    def pieces(self, table: str, *, whole: bool = False) -> Pieces:
        return self.warehouse.pieces(table, self._version(table), self._regions_of(table, whole))

    def write(self, table: str, rows: Rows, *, whole: bool = False) -> None:
        """Replaces the rows in one commit."""
        regions = self._regions_of(table, whole)
        if regions is None:
            self._record(table, self.warehouse.write(table, rows, self.stamp))
        else:
            self._record(table, self.warehouse.patch(table, rows, self.stamp, regions, self.before[table]))

    def add(self, table: str, rows: Rows) -> None:
        self._record(table, self.warehouse.patch(table, rows, self.stamp, (), self.before[table]))

    def _version(self, table: str) -> int:
        return (self.sources | self.before | self.written)[table].version

    def _regions_of(self, table: str, whole: bool) -> set[str] | None:
        return self.regions if "region" in TABLES[table].columns and not whole else None

    def _record(self, table: str, state: TableState) -> None:
        self.written[table] = state
        self.counts[table] = state.rows
