"""Counts, in one pass, everything that ingest checks and reports."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame, Row
from pyspark.sql import functions as F

from serendip.categories import MAX_CATEGORIES
from serendip.sources.cities import ELSEWHERE
from serendip.sources.filters import is_kept
from serendip.sources.times import SPREADSHEET_DAYS
from serendip.sources.values import byte_slice
from serendip.sources.visits import UNKNOWN_REGION

# Bounds what reaches the driver when a column of free text is taken for the category.
_MAX_GROUPS = 50 * MAX_CATEGORIES


@dataclass(frozen=True)
class Tally:
    """Sums over the groups of visits that agree in everything of interest."""

    groups: list[Row]

    @classmethod
    def of(cls, visits: DataFrame) -> "Tally":
        traits = {
            "reason": F.col("reason"),
            "part": F.col("part"),
            "wanted": F.col("wanted"),
            "listings": F.least(F.coalesce("listings", F.lit(0)), F.lit(2)),
            "spelling": F.when(is_kept(), F.col("spelling")),
            "categorised": F.col("category").isNotNull(),
            "located": F.col("latitude").isNotNull(),
            "elsewhere": F.col("region").endswith(ELSEWHERE),
            "regionless": F.col("region") == UNKNOWN_REGION,
            "timed": F.col("timestamp").isNotNull(),
            "like_a_day": F.unix_seconds("timestamp").between(*SPREADSHEET_DAYS),
            "formatted_id": _is_formatted(F.col("user_id")) | _is_formatted(F.col("poi_id")),
        }
        groups = visits.groupBy(*(trait.alias(name) for name, trait in traits.items())).agg(
            F.count("*").alias("visits"), F.sum("rows").alias("rows"), F.sum("checkins").alias("checkins")
        )
        return cls(groups.coalesce(1).limit(_MAX_GROUPS).collect())

    @property
    def complete(self) -> bool:
        return len(self.groups) < _MAX_GROUPS

    @property
    def usable(self) -> list[Row]:
        return [group for group in self.groups if group.rows and not group.reason]

    @property
    def unvisited_pois(self) -> int:
        return sum(group.visits for group in self.groups if not group.rows)

    def kept(self, having: Callable[[Row], object] = lambda group: True) -> int:
        """The number of check-ins that are kept, among those `having` some trait."""
        return sum(group.checkins for group in self.usable if group.wanted and having(group))

    def read(self, part: str | None) -> int:
        return sum(group.rows for group in self.groups if group.rows and group.part == part)

    def reasons(self, *parts: str | None) -> Counter[str]:
        """The rejected rows of `parts` by their reason."""
        reasons: Counter[str] = Counter()
        for group in self.groups:
            if group.reason and group.part in parts:
                reasons[group.reason] += group.rows
        return reasons

    def spellings(self) -> Counter[str]:
        uses: Counter[str] = Counter()
        for group in self.usable:
            if group.spelling:
                uses[group.spelling] += group.checkins
        return uses


def _is_formatted(identifier: Column) -> Column:
    """True for a number that passed through a spreadsheet. The cheap tests spare most ids the pattern."""
    grouped = byte_slice(identifier, -4, 1).isin(",", ".", " ")
    return (grouped | identifier.endswith(".0")) & identifier.rlike(r"^\d+(\.0|([,. ]\d{3})+)$")
