"""Decides how regions are cut into blocks, and blocks spread over tasks."""

from collections.abc import Iterable
from math import ceil
from typing import NamedTuple

from pyspark.sql import DataFrame

from serendip.config.settings import ScoringSettings
from serendip.errors import InputError

# Blocks fall on tasks by hash, and evenly only if there are several tasks for each large block.
_TASKS_PER_BLOCK = 3
# One city's lists can be long work, so a small input is cut finer, down to blocks that take a moment.
_LEAST_BLOCKS, _LEAST_PAIRS = 8, 100_000


class Plan(NamedTuple):
    """The number of blocks of each region and of tasks in all, and the `sizes` that they were cut from."""

    blocks: dict[str, int]
    tasks: int
    sizes: dict[str, int]

    @classmethod
    def cutting(cls, sizes: dict[str, int], block_rows: int) -> "Plan":
        blocks = {region: ceil(size / block_rows) for region, size in sizes.items()}
        return cls(blocks, max(round(_TASKS_PER_BLOCK * sum(sizes.values()) / block_rows), 1), sizes)

    @classmethod
    def apart(cls, keys: Iterable[object]) -> "Plan":
        """One large block for each key."""
        sizes = dict.fromkeys(map(str, keys), 1)
        return cls(sizes, max(_TASKS_PER_BLOCK * (len(sizes) - 1), 0) + 1, sizes)

    def at_most(self, blocks: int) -> "Plan":
        return self._replace(blocks={region: min(count, blocks) for region, count in self.blocks.items()})

    def plus(self, blocks: int) -> "Plan":
        """With so many further blocks of each region, each of which is long work."""
        counts = {region: count + blocks for region, count in self.blocks.items()}
        return self._replace(blocks=counts, tasks=self.tasks + blocks * max(self.tasks, _LEAST_BLOCKS))


def region_sizes(rows: DataFrame) -> dict[str, int]:
    return {row["region"]: row["count"] for row in rows.groupBy("region").count().collect()}


def plan_for(pairs: DataFrame, scoring: ScoringSettings) -> Plan:
    """The plan for a table with a row for each user and POI. Refuses a region that is too large."""
    sizes = region_sizes(pairs)
    for region, size in sizes.items():
        if size > scoring.max_region_pairs:
            raise InputError(
                f"Region '{region}' has {size:,} user–POI pairs, and scoring.max_region_pairs allows "
                f"{scoring.max_region_pairs:,}. Divide it with --cities or a region column, or raise that "
                "setting and give each executor core more memory (docs/performance.md says how much)."
            )
    block_pairs = min(scoring.block_pairs, max(sum(sizes.values()) // _LEAST_BLOCKS, _LEAST_PAIRS))
    return Plan.cutting(sizes, block_pairs).at_most(scoring.max_blocks)
