"""The optional filters. Each marks check-ins as not `wanted`, so that they can still be counted."""

from collections.abc import Callable

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.input import FilterSettings

Keep = Callable[[DataFrame], DataFrame]

_PAIR = ["region", "user_id", "poi_id"]


def is_kept() -> Column:
    return F.col("reason").isNull() & F.col("wanted")


def in_period(wanted: FilterSettings) -> Column:
    inside = F.lit(True)
    if wanted.first_instant:
        inside &= F.col("timestamp") >= F.lit(wanted.first_instant.isoformat()).cast("timestamp")
    if wanted.last_instant:
        inside &= F.col("timestamp") <= F.lit(wanted.last_instant.isoformat()).cast("timestamp")
    return inside


def in_regions(region: Column, wanted: FilterSettings) -> Column:
    return F.lower(region).isin([name.lower() for name in wanted.regions]) if wanted.regions else F.lit(True)


def with_minimums(visits: DataFrame, wanted: FilterSettings, keep: Keep) -> DataFrame:
    """Leaves only users and POIs that have enough check-ins in their region, among those that are left."""
    minimums = {"user_id": wanted.min_user_checkins, "poi_id": wanted.min_poi_checkins}
    minimums = {key: least for key, least in minimums.items() if least > 1}
    if not minimums:
        return visits
    pairs = visits.where(is_kept()).groupBy(*_PAIR).agg(F.sum("checkins").alias("checkins"))
    left = None
    while True:
        for key, least in minimums.items():
            total = F.sum("checkins").over(Window.partitionBy("region", key))
            pairs = pairs.withColumn("total", total).where(F.col("total") >= least).drop("total")
        if len(minimums) == 1:
            break
        # Dropping a POI can take a user below the minimum, and the other way round.
        pairs = keep(pairs)
        before, left = left, pairs.count()
        if left == before:
            break
    marked = visits.join(pairs.select(*_PAIR, F.lit(True).alias("enough")), _PAIR, "left")
    return keep(marked.withColumn("wanted", F.col("wanted") & F.col("enough").isNotNull()).drop("enough"))
