"""A warehouse that is a schema in Spark's catalog."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from serendip.warehouse.base import Warehouse, quoted
from serendip.warehouse.pieces import Keep

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

_SCRATCH = "serendip_scratch_"


class CatalogWarehouse(Warehouse):
    """Table `T` is `catalog.schema.T`."""

    @property
    def _schema(self) -> str:
        return ".".join(quoted(part.strip("`")) for part in self.location.split("."))

    def place(self, table: str) -> str:
        return f"{self.location}.{table}"

    def identifier(self, table: str) -> str:
        return f"{self._schema}.{quoted(table)}"

    def exists(self, table: str) -> bool:
        return self.spark.catalog.tableExists(self.identifier(table))

    def opened(self, *, exclusive: bool, on_wait: Callable[[], None]) -> AbstractContextManager[None]:
        if not self.spark.catalog.databaseExists(self._schema):
            self.spark.sql(f"CREATE SCHEMA IF NOT EXISTS {self._schema}")
        return super().opened(exclusive=exclusive, on_wait=on_wait)

    def purge(self, tables: Sequence[str]) -> None:
        """A killed run leaves copies of rows in its scratch tables, so those go too."""
        super().purge(tables)
        for row in self.spark.sql(f"SHOW TABLES IN {self._schema} LIKE '{_SCRATCH}*'").collect():
            self.spark.sql(f"DROP TABLE IF EXISTS {self.identifier(row.tableName)}")

    @contextmanager
    def scratch(self, run_id: str) -> Iterator[Keep]:
        names: list[str] = []

        def keep(frame: DataFrame) -> DataFrame:
            name = self.identifier(f"{_SCRATCH}{run_id.replace('-', '_')}_{len(names)}")
            names.append(name)
            frame.writeTo(name).using("delta").tableProperty("delta.dataSkippingNumIndexedCols", "0").create()
            return self.spark.table(name)

        try:
            yield keep
        finally:
            for name in names:
                self.spark.sql(f"DROP TABLE IF EXISTS {name}")
