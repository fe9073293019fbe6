"""The optional filters. They mark check-ins as not `wanted`, so that those can still be counted."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.input import FilterSettings
from serendip.warehouse.pieces import Keep

_PAIR = ["region", "user_id", "poi_id"]


def in_period(wanted: FilterSettings) -> Column:
    inside = F.lit(True)
    if wanted.first_instant:
        inside &= F.col("timestamp") >= F.lit(wanted.first_instant.isoformat()).cast("timestamp")
    if wanted.last_instant:
        inside &= F.col("timestamp") <= F.lit(wanted.last_instant.isoformat()).cast("timestamp")
    return inside


def pairs_with_enough(checkins: DataFrame, wanted: FilterSettings, keep: Keep) -> DataFrame | None:
    """The pairs whose user and POI have enough check-ins among those that are left. None without minimums."""
    minimums = {"user_id": wanted.min_user_checkins, "poi_id": wanted.min_poi_checkins}
    minimums = {key: least for key, least in minimums.items() if least > 1}
    if not minimums:
        return None
    pairs = checkins.groupBy(*_PAIR).agg(F.sum("checkins").alias("checkins"))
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
    return pairs.select(_PAIR)
