"""Pairs of users who share at least α POIs (DISCOVERY, Definition 4)."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from serendip.graph.overlaps import both_ways, overlaps


def neighbourhoods(incidence: DataFrame, alpha: int) -> DataFrame:
    """Users of one region with `alpha` or more POIs in common, in both directions."""
    visits = incidence.select("region", F.col("user_id").alias("member"), F.col("poi_id").alias("set"))
    users = both_ways("a", "b", named=("user_id", "neighbour_id"))
    return overlaps(visits, alpha).select("region", users, F.col("shared").alias("shared_pois"))
