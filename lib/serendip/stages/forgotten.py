"""Knows forgotten users by keyed hashes, without holding their ids."""

import hashlib
import os
import secrets
from datetime import UTC, datetime
from typing import NamedTuple

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from serendip.errors import SettingsError
from serendip.warehouse.base import Warehouse
from serendip.warehouse.tables import TABLES, USER_COLUMNS

KEY_VARIABLE = "SERENDIP_FORGET_KEY"
ERASED_ROW = "(erased)"

_FIELD_ENDS = (",", ";", "\\t", "\\|", '"', "[\\s,;|:\"'{}\\[\\]=]")


class Forgotten(NamedTuple):
    """`key` is kept in the table unless it came from `KEY_VARIABLE`."""

    key: str
    hashes: list[str]

    @classmethod
    def load(cls, warehouse: Warehouse) -> "Forgotten":
        rows = warehouse.records("forgotten")
        if not rows:
            return cls(os.environ.get(KEY_VARIABLE) or secrets.token_hex(32), [])
        known = cls(rows[0]["key"] or os.environ.get(KEY_VARIABLE, ""), [row["user_hash"] for row in rows])
        if any(row["key_check"] != known.hash_of("") for row in rows):
            raise SettingsError(
                f"The users in {warehouse.place('forgotten')} were forgotten under another key. "
                f"Set {KEY_VARIABLE} to the value that it had then."
            )
        return known

    def add(self, warehouse: Warehouse, user: str) -> "Forgotten":
        if self.hash_of(user) in self.hashes:
            return self
        row = {
            "forgotten_at": datetime.now(UTC),
            "user_hash": self.hash_of(user),
            "key": None if self.key == os.environ.get(KEY_VARIABLE) else self.key,
            "key_check": self.hash_of(""),
        }
        warehouse.append("forgotten", pa.Table.from_pylist([row], TABLES["forgotten"].arrow))
        return self._replace(hashes=[*self.hashes, self.hash_of(user)])

    def hash_of(self, user: str) -> str:
        return hashlib.sha256((self._prefix + user).encode()).hexdigest()

    def includes(self, user: Column) -> Column:
        return F.sha2(F.concat(F.lit(self._prefix), user), 256).isin(self.hashes)

    def is_in(self, rows: DataFrame) -> Column:
        """Whether a row is a forgotten user's, or is about one."""
        users = [self.includes(F.col(name)) for name in sorted(USER_COLUMNS & set(rows.columns))]
        return F.coalesce(F.array_contains(F.array(F.lit(False), *users), True), F.lit(False))

    def left_out_of(self, rows: DataFrame) -> DataFrame:
        return rows.where(~self.is_in(rows)) if self.hashes else rows

    def is_named_in(self, row: Column) -> Column:
        """Whether any field of a raw row, cut in any usual way, is a forgotten user's id."""
        fields = F.concat(*(F.split(row, pattern) for pattern in _FIELD_ENDS))
        return F.coalesce(F.exists(fields, lambda field: self.includes(F.trim(field))), F.lit(False))

    def erased_from(self, rejects: DataFrame) -> DataFrame:
        """The rejects still count, but no longer say anything."""
        row = F.when(self.is_named_in(F.col("row")), ERASED_ROW).otherwise(F.col("row"))
        return rejects.withColumn("row", row) if self.hashes else rejects

    @property
    def _prefix(self) -> str:
        """Spark may log a query's text, so the key itself stays out of it."""
        return hashlib.sha256(self.key.encode()).hexdigest()
