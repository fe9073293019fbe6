"""Where work of several steps puts its tables as it goes: a stage's job, or no warehouse at all."""

from dataclasses import dataclass, field
from typing import Protocol

import pyarrow as pa
from pyspark.sql import SparkSession

from serendip.warehouse.base import Rows
from serendip.warehouse.pieces import Keep, Pieces
from serendip.warehouse.tables import TABLES


class Shelf(Protocol):
    """Where only some `regions` are redone, it reads and replaces their rows alone, unless told `whole`."""

    @property
    def regions(self) -> set[str] | None: ...

    @property
    def keep(self) -> Keep | None: ...

    def write(self, table: str, rows: Rows, *, whole: bool = False) -> None: ...

    def pieces(self, table: str, *, whole: bool = False) -> Pieces: ...


@dataclass
class Unsaved:
    """A shelf without a warehouse. Without `keep`, a table is worked out anew by each step that reads it."""

    spark: SparkSession
    keep: Keep | None
    regions: None = None
    tables: dict[str, Pieces] = field(default_factory=dict)

    def write(self, table: str, rows: Rows, *, whole: bool = False) -> None:
        if isinstance(rows, pa.Table):
            self.tables[table] = Pieces.of(self.spark.createDataFrame(rows, TABLES[table].schema))
        else:
            self.tables[table] = Pieces.declared(rows, table).kept(self.keep)

    def pieces(self, table: str, *, whole: bool = False) -> Pieces:
        return self.tables[table]
