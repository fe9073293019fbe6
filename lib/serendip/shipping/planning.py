"""Decides how regions are cut into blocks, and blocks spread over tasks."""

from math import ceil
from typing import NamedTuple

from pyspark.sql import DataFrame

from serendip.config.settings import ScoringSettings
from serendip.errors import InputError

# Blocks fall on tasks by hash, and evenly only if there are several tasks for each large block.
_TASKS_PER_BLOCK = 3


class Plan(NamedTuple):
    """The number of blocks of each region, and of tasks in all."""

    blocks: dict[str, int]
    tasks: int

    @classmethod
    def cutting(cls, sizes: dict[str, int], block_rows: int) -> "Plan":
        blocks = {region: ceil(size / block_rows) for region, size in sizes.items()}
        return cls(blocks, max(round(_TASKS_PER_BLOCK * sum(sizes.values()) / block_rows), 1))

    def at_most(self, blocks: int) -> "Plan":
        return Plan({region: min(count, blocks) for region, count in self.blocks.items()}, self.tasks)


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
    return Plan.cutting(sizes, scoring.block_pairs).at_most(scoring.max_blocks)
