"""Pairs of users who share at least α POIs (DISCOVERY, Definition 4)."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F


def neighbourhoods(incidence: DataFrame, alpha: int) -> DataFrame:
    """Users of one region with `alpha` or more POIs in common, in both directions."""
    a, b = (
        incidence.select("region", "poi_id", F.col("user_id").alias(name))
        for name in ("user_id", "neighbour_id")
    )
    pairs = a.join(b, ["region", "poi_id"]).where("user_id != neighbour_id")
    return (
        pairs.groupBy("region", "user_id", "neighbour_id")
        .agg(F.count("*").alias("shared_pois"))
        .where(F.col("shared_pois") >= alpha)
    )
