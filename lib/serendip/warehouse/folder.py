"""A warehouse in a local folder, whose logs and small reads go through delta-rs and need no JVM."""

from __future__ import annotations

import fcntl
import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
from deltalake import DeltaTable, write_deltalake

from serendip.errors import WarehouseError
from serendip.warehouse.base import Where, properties
from serendip.warehouse.state import foreign
from serendip.warehouse.tables import TABLES
from serendip.warehouse.uri import SCRATCH, UriWarehouse


class FolderWarehouse(UriWarehouse):
    """Table `T` is the Delta table in the folder `location/T`."""

    def path(self, name: str = "") -> Path:
        return Path(self.location).expanduser().resolve() / name

    def uri(self, name: str) -> str:
        return f"file:{self.path(name)}"

    def exists(self, table: str) -> bool:
        folder = self.path(table)
        if (folder / "_delta_log").is_dir():
            return any((folder / "_delta_log").glob("[0-9]*.json"))
        if folder.is_file() or any(folder.glob("*")):
            raise foreign(self.place(table))
        return False

    @contextmanager
    def opened(self, *, exclusive: bool, on_wait: Callable[[], None]) -> Iterator[None]:
        is_new = not self.path().exists()
        try:
            self.path().mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise WarehouseError(
                f"Cannot make the warehouse folder {self.location}: {error.strerror}. Choose another."
            ) from None
        with _lock(self.path(), fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH, on_wait):
            if exclusive:
                # Whatever is there now was left by a run that was killed.
                shutil.rmtree(self.path(SCRATCH), ignore_errors=True)
            try:
                yield
            finally:
                if is_new:
                    _remove_if_empty(self.path())

    def count(self, table: str) -> int:
        return self._log(table).count()

    def purge(self, tables: Sequence[str]) -> None:
        for table in tables:
            if self.exists(table):
                self._log(table).vacuum(0, dry_run=False, enforce_retention_duration=False, full=True)
            elif self.path(f"{table}/_delta_log").is_dir():
                shutil.rmtree(self.path(table))

    def append(self, table: str, rows: pa.Table) -> None:
        with self._claimed(table):
            write_deltalake(self._created(table), rows, mode="append")

    def scan(self, table: str, columns: Sequence[str] = (), where: Where | None = None) -> Iterator[pa.Table]:
        self.written(table)
        filters = [(column, "in", list(values)) for column, values in (where or {}).items()]
        if not all(values for *_, values in filters):
            return
        from pyarrow.parquet import filters_to_expression

        dataset = self._log(table).to_pyarrow_dataset()
        condition = filters_to_expression(filters) if filters else None
        for batch in dataset.to_batches(list(columns) or None, condition, fragment_readahead=1):
            yield pa.table(batch)

    @contextmanager
    def _claimed(self, table: str) -> Iterator[None]:
        """An empty log marks the folder as ours. A local disk cannot keep two Delta writers apart itself."""
        self.state(table)
        self.path(f"{table}/_delta_log").mkdir(parents=True, exist_ok=True)
        with _lock(self.path(table), fcntl.LOCK_EX, lambda: None):
            yield

    def _log(self, table: str, version: int | None = None) -> DeltaTable:
        return DeltaTable(self.path(table), version)

    def _created(self, table: str) -> DeltaTable:
        if self.exists(table):
            return self._log(table)
        return DeltaTable.create(
            self.path(table),
            TABLES[table].arrow,
            description=TABLES[table].description,
            configuration=properties(table),
            raise_if_key_not_exists=False,
        )

    def _clear(self, folder: str) -> None:
        shutil.rmtree(self.path(folder), ignore_errors=True)
        _remove_if_empty(self.path(folder).parent)

    def _properties(self, table: str) -> Mapping[str, str]:
        return self._log(table).metadata().configuration

    def _history(self, table: str) -> Iterator[Mapping[str, Any]]:
        return iter(self._log(table).history())


@contextmanager
def _lock(folder: Path, mode: int, on_wait: Callable[[], None]) -> Iterator[None]:
    """The system releases this lock when its process dies, so a killed run blocks nobody."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
        except BlockingIOError:
            on_wait()
            fcntl.flock(descriptor, mode)
        yield
    finally:
        os.close(descriptor)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
