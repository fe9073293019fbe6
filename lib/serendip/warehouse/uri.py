"""A warehouse under a URI of any file system that Spark knows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from serendip.warehouse.base import Warehouse, quoted
from serendip.warehouse.pieces import Keep
from serendip.warehouse.state import foreign

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

SCRATCH = "_serendip_scratch"


class UriWarehouse(Warehouse):
    """Table `T` is the Delta table at `location/T`."""

    def place(self, table: str) -> str:
        return f"{self.location.rstrip('/')}/{table}"

    def file_place(self, name: str) -> str:
        return self.place(name)

    def uri(self, name: str) -> str:
        return self.place(name)

    def identifier(self, table: str) -> str:
        return f"delta.{quoted(self.uri(table))}"

    def exists(self, table: str) -> bool:
        if self._has_files(f"{self.uri(table)}/_delta_log"):
            return True
        if self._has_files(self.uri(table)):
            raise foreign(self.place(table))
        return False

    def read(self, table: str, version: int | None = None) -> DataFrame:
        reader = self.spark.read.format("delta")
        return (reader if version is None else reader.option("versionAsOf", version)).load(self.uri(table))

    @contextmanager
    def scratch(self, run_id: str) -> Iterator[Keep]:
        folder = f"{SCRATCH}/{run_id}"
        kept: list[str] = []

        def keep(frame: DataFrame) -> DataFrame:
            uri = self.uri(f"{folder}/{len(kept)}")
            kept.append(uri)
            frame.write.parquet(uri)
            return self.spark.read.schema(frame.schema).parquet(without_globs(uri))

        try:
            yield keep
        finally:
            if kept:
                self._clear(folder)

    def purge(self, tables: Sequence[str]) -> None:
        """A killed run leaves copies of rows in its scratch folder, so those go too."""
        super().purge(tables)
        self._clear(SCRATCH)

    def _clear(self, folder: str) -> None:
        """Overwriting is the DataFrame API's only way to delete files."""
        self.spark.range(0).write.mode("overwrite").parquet(self.uri(folder))

    def _has_files(self, uri: str) -> bool:
        from pyspark.errors import AnalysisException

        reader = self.spark.read.format("binaryFile").option("recursiveFileLookup", True)
        try:
            return bool(reader.load(without_globs(uri)).inputFiles())
        except AnalysisException as error:
            if error.getCondition() != "PATH_NOT_FOUND":
                raise
            return False


def without_globs(uri: str) -> str:
    return "".join(f"\\{letter}" if letter in "*?[]{}\\" else letter for letter in uri)
