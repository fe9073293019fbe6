"""Sorts an input's rows into those that are kept, repeated and rejected, and accounts for each."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.input import InputSettings
from serendip.errors import InputError
from serendip.sources.audit import Accounting, check_rows, date_order
from serendip.sources.columns import Wanted
from serendip.sources.counting import FORMATTED_NUMBER
from serendip.sources.lines import reject_text
from serendip.sources.notes import on_rejects
from serendip.sources.reader import Source, reading
from serendip.sources.times import with_times
from serendip.sources.values import number
from serendip.warehouse.pieces import Keep


class Read(NamedTuple):
    """The usable `rows` of an input, its `rejects`, and what the user should be told."""

    rows: DataFrame
    rejects: DataFrame
    accounting: Accounting
    notes: list[str]


@dataclass(frozen=True)
class Opened:
    """An input whose rows have a trimmed text column for each role; `absent` roles are all null."""

    source: Source
    absent: set[str]
    wanted: Wanted
    settings: InputSettings
    keep: Keep

    def refuse_likes(self, roles: Sequence[str], setting: str) -> None:
        """A 1 for "liked" would be the worst rating on the usual scale, which `setting` has been left at."""
        if not (given := [role for role in roles if role not in self.absent]):
            return
        with reading(self.source.path):
            highest = self.source.rows.agg(*(F.max(number(F.col(role))) for role in given)).collect()[0]
        if doubtful := [
            role for role, top in zip(given, highest, strict=True) if top is not None and top <= 1
        ]:
            raise InputError(
                f"{self.source.path}: no {doubtful[0]} is above 1, so 1 may be the best or the worst. Set "
                f"{setting} to the lowest and the highest rating, such as [0, 1], or write yes and no."
            )

    def with_times(self) -> "Opened":
        """Parses `timestamp`. A row may have none, but is rejected for one that cannot be read."""
        if "timestamp" in self.absent:
            return self.with_rows(self.source.rows.withColumn("timestamp", F.lit(None).cast("timestamp")))
        rows = self._timed(self.settings)
        with reading(self.source.path):
            reasons = Counter({row.reason: row["count"] for row in rows.groupBy("reason").count().collect()})
            order = date_order(self.source.path, reasons, rows)
        ordered = self.settings.model_copy(update={"date_order": order})
        return self.with_rows(self._timed(ordered) if order else rows)

    def checked(
        self,
        values: dict[str, Column],
        faults: Sequence[Column],
        key: Sequence[str],
        may_lack: Container[str] = (),
    ) -> Read:
        """Rows of `values`, one for each `key` if there is one. A fault is a reason to reject, or null.

        A row must have every id but those that it `may_lack`.
        """
        path, reason = self.source.path, F.col("reason")
        ids = [role for role in values if role.endswith("_id")]
        no_id = [F.when(F.col(role).isNull(), f"no {role}") for role in ids if role not in may_lack]
        rows = self.source.rows.withColumn("reason", F.coalesce(reason, *no_id, *faults)).select(
            "source",
            "reason",
            F.when(reason.isNotNull(), reject_text(F.col("row"))).alias("row"),
            F.struct(*(value.alias(name) for name, value in values.items())).alias("value"),
        )
        with reading(path):
            rows = self.keep(_with_repeats(rows, key) if key else rows.withColumn("repeat", F.lit(False)))
            groups = rows.groupBy("reason", "repeat", _formatted(ids).alias("formatted")).count().collect()
            read = sum(group["count"] for group in groups)
            reasons = sum((Counter({g.reason: g["count"]}) for g in groups if g.reason), Counter[str]())
            check_rows(path, read, reasons, rows, self.wanted, self.settings)
        repeats = sum(group["count"] for group in groups if group.repeat)
        notes = [*self.source.notes, *on_rejects(path, reasons)]
        if any(group.formatted for group in groups):
            notes.append(f"Some ids in {path} look like formatted numbers. Ids are text: 12.0 is not 12.")
        return Read(
            rows.where(reason.isNull() & ~F.col("repeat")).select("value.*"),
            rows.where(reason.isNotNull()).select("source", "reason", "row"),
            Accounting(read, read - repeats - reasons.total(), repeats, reasons.total()),
            notes,
        )

    def _timed(self, settings: InputSettings) -> DataFrame:
        rows = with_times(self.source.rows.withColumn("has_time", F.col("timestamp").isNotNull()), settings)
        return rows.withColumn("reason", F.coalesce("reason", F.when(F.col("has_time"), F.col("time_fault"))))

    def with_rows(self, rows: DataFrame) -> "Opened":
        return replace(self, source=self.source._replace(rows=rows))


def _formatted(ids: Sequence[str]) -> Column:
    return F.concat_ws("\n", *(f"value.{role}" for role in ids)).rlike(f"(?m){FORMATTED_NUMBER}")


def _with_repeats(rows: DataFrame, key: Sequence[str]) -> DataFrame:
    """Rows that share a key and disagree are all rejected, since nothing says which is right."""
    usable, text = F.col("reason").isNull(), F.to_json("value")
    namesakes = Window.partitionBy(usable, *(f"value.{name}" for name in key)).orderBy("digest")
    whole = namesakes.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)
    disputed = usable & (F.first("digest").over(whole) != F.last("digest").over(whole))
    reason = F.when(disputed, f"a different row has the same {' and '.join(key)}")
    return rows.withColumn("digest", F.xxhash64(text)).select(
        "source",
        F.coalesce("reason", reason).alias("reason"),
        F.coalesce("row", F.when(disputed, reject_text(text))).alias("row"),
        (usable & ~disputed & (F.row_number().over(namesakes) > 1)).alias("repeat"),
        "value",
    )
