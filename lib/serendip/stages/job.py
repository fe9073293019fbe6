"""What a stage is given while it runs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from serendip.config import Inputs, Settings
from serendip.warehouse.base import Warehouse
from serendip.warehouse.state import Stamp, TableState

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession


@dataclass
class Job:
    """One stage's view of the warehouse. It reads the versions that were current when it began."""

    warehouse: Warehouse
    settings: Settings
    inputs: Inputs
    stamp: Stamp
    sources: dict[str, TableState]
    keep: Callable[[DataFrame], DataFrame]
    say: Callable[[str], None]
    written: dict[str, TableState] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)

    @property
    def spark(self) -> SparkSession:
        return self.warehouse.spark

    def read(self, table: str) -> DataFrame:
        return self.warehouse.read(table, (self.sources | self.written)[table].version)

    def write(self, table: str, frame: DataFrame) -> int:
        """Replaces the table's rows in one commit, and returns their number."""
        self.written[table] = self.warehouse.write(table, frame, self.stamp)
        self.counts[table] = self.written[table].rows
        return self.written[table].rows
