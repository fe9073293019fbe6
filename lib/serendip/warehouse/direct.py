"""A warehouse in a folder, whose files the executors read and write, and delta-rs commits.

That spares each step Delta's own Spark jobs, and rows that are in Arrow the way through the JVM.
"""

from __future__ import annotations

import secrets
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

import pyarrow as pa
from deltalake import CommitProperties, DeltaTable
from deltalake.exceptions import DeltaError
from deltalake.transaction import AddAction, RemoveAction

from serendip.warehouse import files
from serendip.warehouse.base import Rows, within
from serendip.warehouse.folder import FolderWarehouse
from serendip.warehouse.pieces import Pieces
from serendip.warehouse.state import Stamp, TableState, overtaken
from serendip.warehouse.tables import TABLES, as_declared
from serendip.warehouse.uri import SCRATCH, without_globs

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


class DirectWarehouse(FolderWarehouse):
    """A table that its owner has given further Delta features, such as clustering, is left to Spark."""

    def read(self, table: str, version: int | None = None) -> DataFrame:
        if not self._is_plain(table):
            return super().read(table, version)
        paths = [without_globs(f"file:{path}") for path in self._sizes(table, version)]
        schema = TABLES[table].schema
        return self.spark.read.schema(schema).parquet(*paths) if paths else self.frame_of(table, None)

    def pieces(
        self, table: str, version: int | None = None, regions: Collection[str] | None = None
    ) -> Pieces:
        if not self._is_plain(table):
            return super().pieces(table, version, regions)
        shares = files.dealt(self._sizes(table, version))
        tasks = self.spark.range(len(shares), numPartitions=len(shares))
        reader = partial(files.read_shares, shares, regions)
        return Pieces(tasks, reader, TABLES[table], within(self.read(table, version), regions))

    def write(self, table: str, rows: Rows, stamp: Stamp) -> TableState:
        if not self._is_plain(table):
            return super().write(table, rows, stamp)
        with self._claimed(table), self._staging() as folder:
            new = self._staged(table, rows, folder)
            return self._commit(table, stamp, new, [], self._sizes(table) if self.exists(table) else ())

    def patch(
        self, table: str, rows: Rows, stamp: Stamp, regions: Collection[str], seen: TableState
    ) -> TableState:
        if not self._is_plain(table):
            return super().patch(table, rows, stamp, regions, seen)
        with self._claimed(table), self._staging() as folder:
            if self.written(table).time != seen.time:
                raise overtaken(self.place(table))
            new = self._staged(table, rows, folder)
            return self._commit(table, stamp, new, *self._cleared(table, regions, folder))

    def has_files(self, table: str, version: int) -> bool:
        try:
            return all(path.exists() for path in self._sizes(table, version))
        except DeltaError:
            return False

    def _is_plain(self, table: str) -> bool:
        if not self.exists(table):
            return True
        delta = DeltaTable(self.path(table))
        protocol = delta.protocol()
        is_simple = protocol.min_reader_version == 1 and protocol.min_writer_version <= 2
        return is_simple and not delta.metadata().partition_columns

    def _sizes(self, table: str, version: int | None = None) -> dict[Path, int]:
        added = pa.table(DeltaTable(self.path(table), version).get_add_actions())
        paths = (self.path(table) / unquote(name) for name in added["path"].to_pylist())
        return dict(sorted(zip(paths, added["size_bytes"].to_pylist(), strict=True)))

    @contextmanager
    def _staging(self) -> Iterator[Path]:
        """Files join the table only when all are whole, so those of a failed task never do."""
        folder = f"{SCRATCH}/{secrets.token_hex(6)}"
        self.path(folder).mkdir(parents=True)
        try:
            yield self.path(folder)
        finally:
            self._clear(folder)

    def _staged(self, table: str, rows: Rows, folder: Path) -> list[Path]:
        schema = TABLES[table].arrow
        if isinstance(rows, pa.Table):
            return list(files.write_files(folder, schema, [rows.select(schema.names).cast(schema)]))
        if isinstance(rows, Pieces) and rows.native is None:
            written = rows.mapped(partial(files.written_paths, folder, schema), "path string")
            return [Path(row.path) for row in written.collect()]
        as_declared(self.frame_of(table, rows), table).write.parquet(f"file:{folder}/rows")
        return sorted(folder.glob("rows/*.parquet"))

    def _cleared(self, table: str, regions: Collection[str], folder: Path) -> tuple[list[Path], list[Path]]:
        """Copies without the rows of `regions`, and the files that had such rows."""
        if not regions or not (sizes := self._sizes(table)):
            return [], []
        paths = list(sizes)
        copy = partial(files.copies_without, set(regions), paths, folder, TABLES[table].arrow)
        tasks = self.spark.range(len(paths), numPartitions=len(files.dealt(sizes)))
        changed = tasks.mapInArrow(copy, "number long, paths array<string>").collect()
        return [Path(path) for row in changed for path in row.paths], [paths[row.number] for row in changed]

    def _commit(
        self, table: str, stamp: Stamp, new: list[Path], copies: list[Path], removed: Collection[Path]
    ) -> TableState:
        now, home = time.time_ns() // 10**6, self.path(table)
        described = {"numOutputRows": str(sum(map(files.row_count, new)))}
        added = [
            AddAction(path.name, path.stat().st_size, {}, now, True, files.statistics(path))
            for path in filter(files.row_count, new + copies)
        ]
        for path in filter(files.row_count, new + copies):
            shutil.move(path, home)
        gone = [
            RemoveAction(str(path.relative_to(home)), True, now, path.stat().st_size, {}) for path in removed
        ]
        self._created(table).create_write_transaction(
            [*added, *gone],
            "append",
            TABLES[table].arrow,
            commit_properties=CommitProperties(
                {
                    "userMetadata": stamp.model_dump_json(),
                    "operationMetrics": described,
                    "isBlindAppend": False,
                }
            ),
        )
        return self._committed(table, stamp)
