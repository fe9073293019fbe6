"""Counts, in one pass, everything that ingest checks and reports."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

from serendip.categories import MAX_CATEGORIES
from serendip.warehouse.table import Table

TALLY = Table(
    "reason string, part string, wanted boolean, listings bigint, spelling string, categorised boolean, "
    "located boolean, elsewhere boolean, regionless boolean, timed boolean, like_a_day boolean, "
    "formatted_id boolean, visits bigint, rows bigint, checkins bigint",
    "So many distinct visits, input rows and check-ins. Without rows, visits counts POIs that have none.",
)

# Bounds what reaches the driver when a column of free text is taken for the category.
_MAX_GROUPS = 50 * MAX_CATEGORIES


@dataclass(frozen=True)
class Tally:
    """Sums over the groups of visits that agree in everything of interest."""

    groups: list[Row]

    @classmethod
    def of(cls, parts: DataFrame) -> "Tally":
        sums = ("visits", "rows", "checkins")
        traits = [name for name in TALLY.columns if name not in sums]
        groups = parts.groupBy(traits).agg(*(F.sum(name).alias(name) for name in sums))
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
            if group.spelling and group.wanted:
                uses[group.spelling] += group.checkins
        return uses
