"""A warehouse that is reached through Spark alone."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import pyarrow as pa

from serendip.errors import WarehouseError
from serendip.warehouse.parcels import from_parcel
from serendip.warehouse.pieces import Keep, Pieces
from serendip.warehouse.state import FORMAT_PROPERTY, Stamp, TableState, check_ownership, overtaken, states_in
from serendip.warehouse.tables import FORMAT_VERSION, TABLES, as_declared

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, DataFrameWriterV2, SparkSession

Where = Mapping[str, Collection[object]]
Rows: TypeAlias = "DataFrame | Pieces | pa.Table"


class Warehouse(ABC):
    """Serendip's Delta tables in one place. Spark starts when it is first needed."""

    def __init__(self, location: str, connect: Callable[[], SparkSession]) -> None:
        self.location = location
        self._connect = connect

    @cached_property
    def spark(self) -> SparkSession:
        return self._connect()

    @abstractmethod
    def place(self, table: str) -> str:
        """Where the table is, as a person would write it."""

    @abstractmethod
    def identifier(self, table: str) -> str:
        """The table's name in SQL."""

    @abstractmethod
    def exists(self, table: str) -> bool:
        """Whether the Delta table is there. Raises `WarehouseError` where something else is."""

    @abstractmethod
    def scratch(self, run_id: str) -> AbstractContextManager[Keep]:
        """A function that stores a DataFrame until the context ends, in place of `cache`."""

    def file_place(self, name: str) -> str | None:
        """Where a file beside the tables goes, if there is such a place."""
        return None

    def opened(self, *, exclusive: bool, on_wait: Callable[[], None]) -> AbstractContextManager[None]:
        """Readies the place for writing, and keeps other runs out where the storage can."""
        return nullcontext()

    def state(self, table: str) -> TableState | None:
        """None if the table has never been written."""
        return next(self._states(table), None)

    def history(self, table: str) -> list[TableState]:
        """The table's states, from new to old."""
        return list(self._states(table))

    def count(self, table: str) -> int:
        return self.read(table).count()

    def read(self, table: str, version: int | None = None) -> DataFrame:
        reader = self.spark.read if version is None else self.spark.read.option("versionAsOf", version)
        return reader.table(self.identifier(table))

    def pieces(
        self, table: str, version: int | None = None, regions: Collection[str] | None = None
    ) -> Pieces:
        """The rows of `regions`, or all, for a Python function."""
        return Pieces.of(within(self.read(table, version), regions))

    def frame_of(self, table: str, rows: Rows | None) -> DataFrame:
        if rows is None or isinstance(rows, pa.Table):
            given = TABLES[table].arrow.empty_table() if rows is None else rows.select(TABLES[table].columns)
            return self.spark.createDataFrame(given.cast(TABLES[table].arrow), TABLES[table].schema)
        return rows.frame if isinstance(rows, Pieces) else rows

    def write(self, table: str, rows: Rows, stamp: Stamp) -> TableState:
        """In one commit, puts `rows` in place of all."""
        writer = self._writer(table, rows, stamp).using("delta")
        for key, value in {**properties(table), "comment": TABLES[table].description}.items():
            writer = writer.tableProperty(key, value)
        with self._claimed(table):
            writer.createOrReplace()
            return self._committed(table, stamp)

    def patch(
        self, table: str, rows: Rows, stamp: Stamp, regions: Collection[str], seen: TableState
    ) -> TableState:
        """In one commit, puts `rows` in place of those of `regions`, if the table is still as `seen`."""
        from pyspark.sql import functions as F

        # Of two patches on the same version, Delta lets only one commit this transaction. Noting it also
        # keeps Delta from skipping a commit that changes no file, and with it the stamp.
        transaction = {"txnAppId": f"serendip-after-{seen.version}", "txnVersion": "0"}
        writer = self._writer(table, rows, stamp).options(**transaction)
        with self._claimed(table):
            self._refuse_changed(table, seen)
            if regions:
                writer.overwrite(F.col("region").isin(sorted(regions)))
            else:
                writer.append()
            return self._committed(table, stamp)

    def has_files(self, table: str, version: int) -> bool:
        """Whether that version can still be read."""
        try:
            self.read(table, version).selectExpr(f"max(length({TABLES[table].columns[0]}))").collect()
        except Exception as error:
            if not re.search("FILE_NOT_EXIST|FileNotFound|TIME_TRAVEL|VersionNotFound", str(error)):
                raise
            return False
        return True

    def purge(self, tables: Sequence[str]) -> None:
        """Deletes every file that the present version of these tables does not use."""
        retention = "'delta.deletedFileRetentionDuration'"
        for name in map(self.identifier, filter(self.exists, tables)):
            self.spark.sql(f"ALTER TABLE {name} SET TBLPROPERTIES ({retention} = 'interval 0 seconds')")
            self.spark.sql(f"VACUUM {name}").collect()
            self.spark.sql(f"ALTER TABLE {name} UNSET TBLPROPERTIES ({retention})")

    def written(self, table: str) -> TableState:
        if state := self.state(table):
            return state
        raise WarehouseError(
            f"There is no table {self.place(table)}. Check --warehouse, or run `serendip run`."
        )

    def append(self, table: str, rows: pa.Table) -> None:
        """Adds a few rows from the driver."""
        with self._claimed(table):
            self.frame_of(table, rows).writeTo(self.identifier(table)).append()

    def scan(self, table: str, columns: Sequence[str] = (), where: Where | None = None) -> Iterator[pa.Table]:
        """The rows whose columns have one of the values in `where`, a piece at a time."""
        self.written(table)
        frame = self.read(table)
        for column, values in (where or {}).items():
            frame = frame.where(frame[column].isin(list(values)))
        frame = frame.select(list(columns) or TABLES[table].columns)
        for row in Pieces.of(frame).parcels().toLocalIterator():
            yield from_parcel(row.parcel)

    def fetch(self, table: str, columns: Sequence[str] = (), where: Where | None = None) -> pa.Table:
        """`scan`, as one table."""
        empty = TABLES[table].arrow.empty_table().select(columns or TABLES[table].columns)
        return pa.concat_tables(
            [empty, *(part.cast(empty.schema) for part in self.scan(table, columns, where))]
        )

    def records(self, table: str, columns: Sequence[str] = ()) -> list[dict[str, Any]]:
        """The rows of a small table, which need not exist."""
        return self.fetch(table, columns).to_pylist() if self.state(table) else []

    def totals(self, table: str, keys: Sequence[str], where: Where | None = None) -> Counter[tuple]:
        """How many of the rows that `scan` gives have each combination of `keys`."""
        totals: Counter[tuple] = Counter()
        for piece in self.scan(table, keys, where):
            for row in piece.group_by(keys).aggregate([([], "count_all")]).to_pylist():
                totals[tuple(row[key] for key in keys)] += row["count_all"]
        return totals

    def _states(self, table: str) -> Iterator[TableState]:
        if self.exists(table):
            check_ownership(self.place(table), self._properties(table))
            yield from states_in(self._history(table))

    def _writer(self, table: str, rows: Rows, stamp: Stamp) -> DataFrameWriterV2:
        # Spark Connect gives a Python function's strings a collation, which other Delta readers refuse.
        writer = as_declared(self.frame_of(table, rows), table).writeTo(self.identifier(table))
        return writer.option("userMetadata", stamp.model_dump_json())

    def _refuse_changed(self, table: str, seen: TableState) -> None:
        if self.written(table).time != seen.time:
            raise overtaken(self.place(table))

    def _committed(self, table: str, stamp: Stamp) -> TableState:
        state = self.written(table)
        if state.stamp != stamp:
            raise overtaken(self.place(table))
        return state

    def _claimed(self, table: str) -> AbstractContextManager[None]:
        """Creates the empty table first, so that the files of a killed first write are known to be ours."""
        if not self.exists(table):
            settings = ", ".join(f"'{key}' = '{value}'" for key, value in properties(table).items())
            comment = TABLES[table].description.replace("'", "\\'")
            self.spark.sql(
                f"CREATE TABLE IF NOT EXISTS {self.identifier(table)} ({TABLES[table].schema}) USING delta "
                f"COMMENT '{comment}' TBLPROPERTIES ({settings})"
            )
        check_ownership(self.place(table), self._properties(table))
        return nullcontext()

    def _properties(self, table: str) -> Mapping[str, str]:
        return {
            row.key: row.value
            for row in self.spark.sql(f"SHOW TBLPROPERTIES {self.identifier(table)}").collect()
        }

    def _history(self, table: str) -> Iterator[Mapping[str, Any]]:
        history = self.spark.sql(f"DESCRIBE HISTORY {self.identifier(table)} LIMIT 1000")
        commits = history.selectExpr(
            "version", "unix_millis(timestamp) AS timestamp", "operation", "operationMetrics", "userMetadata"
        ).collect()
        return (commit.asDict() for commit in commits)


def properties(table: str) -> dict[str, str]:
    """Statistics would copy users' ids into the log, and deletion vectors keep deleted rows on disk."""
    statistics = (
        {"delta.dataSkippingStatsColumns": "region"}
        if "region" in TABLES[table].columns
        else {"delta.dataSkippingNumIndexedCols": "0"}
    )
    return {FORMAT_PROPERTY: str(FORMAT_VERSION), **statistics, "delta.enableDeletionVectors": "false"}


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def within(frame: DataFrame, regions: Collection[str] | None) -> DataFrame:
    return frame if regions is None else frame.where(frame["region"].isin(sorted(regions)))
