"""A warehouse in a folder, whose files the executors read and write, and delta-rs commits.

That spares each step Delta's own Spark jobs, and rows that are in Arrow the way through the JVM.
"""

from __future__ import annotations

import secrets
import shutil
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import CommitProperties, DeltaTable
from deltalake.exceptions import DeltaError
from deltalake.transaction import AddAction, RemoveAction

from serendip.warehouse import files
from serendip.warehouse.base import Rows, within
from serendip.warehouse.folder import FolderWarehouse
from serendip.warehouse.pieces import Pieces
from serendip.warehouse.state import Stamp, TableState
from serendip.warehouse.tables import TABLES, as_declared
from serendip.warehouse.uri import SCRATCH, without_globs

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


class DirectWarehouse(FolderWarehouse):
    """A table that its owner has given further Delta features, such as clustering, is left to Spark."""

    def read(self, table: str, version: int | None = None) -> DataFrame:
        log = self._log(table, version)
        return self._frame(table, self._sizes(table, log)) if _is_plain(log) else super().read(table, version)

    def pieces(
        self, table: str, version: int | None = None, regions: Collection[str] | None = None
    ) -> Pieces:
        if not _is_plain(log := self._log(table, version)):
            return super().pieces(table, version, regions)
        sizes = self._sizes(table, log)
        shares = files.dealt(sizes)
        tasks = self.spark.range(len(shares), numPartitions=len(shares))
        reader = partial(files.read_shares, shares, regions)
        return Pieces(tasks, reader, TABLES[table], within(self._frame(table, sizes), regions))

    def write(self, table: str, rows: Rows, stamp: Stamp) -> TableState:
        if self._is_left_to_spark(table):
            return super().write(table, rows, stamp)
        with self._claimed(table), self._staging() as folder:
            new, log = self._staged(table, rows, folder), self._created(table)
            self._commit(table, log, stamp, new, [], self._sizes(table, log))
            return self._committed(table, stamp)

    def patch(
        self, table: str, rows: Rows, stamp: Stamp, regions: Collection[str], seen: TableState
    ) -> TableState:
        if self._is_left_to_spark(table):
            return super().patch(table, rows, stamp, regions, seen)
        with self._claimed(table), self._staging() as folder:
            self._refuse_changed(table, seen)
            new, log = self._staged(table, rows, folder), self._log(table)
            self._commit(table, log, stamp, new, *self._cleared(table, log, regions, folder))
            return self._committed(table, stamp)

    def has_files(self, table: str, version: int) -> bool:
        try:
            return all(path.exists() for path in self._sizes(table, self._log(table, version)))
        except DeltaError:
            return False

    def _is_left_to_spark(self, table: str) -> bool:
        return self.exists(table) and not _is_plain(self._log(table))

    def _sizes(self, table: str, log: DeltaTable) -> dict[Path, int]:
        added, home = pa.table(log.get_add_actions()), self.path(table)
        paths = (home / unquote(name) for name in added["path"].to_pylist())
        return dict(sorted(zip(paths, added["size_bytes"].to_pylist(), strict=True)))

    def _frame(self, table: str, paths: Collection[Path]) -> DataFrame:
        if not paths:
            return self.frame_of(table, None)
        uris = (without_globs(f"file:{path}") for path in paths)
        return self.spark.read.schema(TABLES[table].schema).parquet(*uris)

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

    def _cleared(
        self, table: str, log: DeltaTable, regions: Collection[str], folder: Path
    ) -> tuple[list[Path], list[Path]]:
        """Copies without the rows of `regions`, and the files that had such rows."""
        if not regions or not (sizes := self._sizes(table, log)):
            return [], []
        paths = list(sizes)
        copy = partial(files.copies_without, set(regions), paths, folder, TABLES[table].arrow)
        tasks = self.spark.range(len(paths), numPartitions=len(files.dealt(sizes)))
        changed = tasks.mapInArrow(copy, "number long, paths array<string>").collect()
        return [Path(path) for row in changed for path in row.paths], [paths[row.number] for row in changed]

    def _commit(
        self,
        table: str,
        log: DeltaTable,
        stamp: Stamp,
        new: list[Path],
        copies: list[Path],
        old: Iterable[Path],
    ) -> None:
        now, home = time.time_ns() // 10**6, self.path(table)
        footers = {path: pq.read_metadata(path) for path in new + copies}
        added = []
        for path, footer in footers.items():
            if footer.num_rows:
                added.append(
                    AddAction(path.name, path.stat().st_size, {}, now, True, files.statistics(footer))
                )
                shutil.move(path, home)
        gone = [RemoveAction(str(path.relative_to(home)), True, now, path.stat().st_size, {}) for path in old]
        described = {
            "userMetadata": stamp.model_dump_json(),
            "operationMetrics": {"numOutputRows": str(sum(footers[path].num_rows for path in new))},
            "isBlindAppend": False,
        }
        log.create_write_transaction(
            [*added, *gone], "append", TABLES[table].arrow, commit_properties=CommitProperties(described)
        )


def _is_plain(log: DeltaTable) -> bool:
    protocol = log.protocol()
    is_simple = protocol.min_reader_version == 1 and protocol.min_writer_version <= 2
    return is_simple and not log.metadata().partition_columns
