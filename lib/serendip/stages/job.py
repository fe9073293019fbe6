"""What a stage is given while it runs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from serendip.config import Inputs, Settings
from serendip.warehouse.base import Warehouse
from serendip.warehouse.state import Stamp, TableState
from serendip.warehouse.tables import TABLES

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession


@dataclass
class Job:
    """One stage's view of the warehouse. It reads the versions that were current when it began.

    `sources` are the tables that it reads, and `before` those that it writes.
    Where only some `regions` have changed, it reads and replaces their rows alone.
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
    written: dict[str, TableState] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)

    @property
    def spark(self) -> SparkSession:
        return self.warehouse.spark

    def read(self, table: str, *, whole: bool = False) -> DataFrame:
        frame = self.warehouse.read(table, (self.sources | self.before | self.written)[table].version)
        regions = None if whole else self._regions_of(table)
        return frame if regions is None else frame.where(frame["region"].isin(sorted(regions)))

    def write(self, table: str, frame: DataFrame, *, whole: bool = False) -> None:
        """Replaces the rows in one commit."""
        regions = None if whole else self._regions_of(table)
        if regions is None:
            self._record(table, self.warehouse.write(table, frame, self.stamp))
        else:
            self._record(table, self.warehouse.patch(table, frame, self.stamp, regions, self.before[table]))

    def add(self, table: str, frame: DataFrame) -> None:
        self._record(table, self.warehouse.patch(table, frame, self.stamp, (), self.before[table]))

    def _regions_of(self, table: str) -> set[str] | None:
        return self.regions if "region" in TABLES[table].columns else None

    def _record(self, table: str, state: TableState) -> None:
        self.written[table] = state
        self.counts[table] = state.rows
