"""Pairs of POIs that the same users visited, with their NPMI (DISCOVERY, Eq. 2)."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from serendip.config.settings import PrivacySettings
from serendip.graph.guards import allowed_pois


def covisits(incidence: DataFrame, pois: DataFrame, privacy: PrivacySettings | None = None) -> DataFrame:
    """The pairs that may be published: two allowed POIs with at least `privacy.min_visitors` co-visitors."""
    privacy = privacy or PrivacySettings()
    return _pairs_among(allowed_pois(incidence, pois, privacy), incidence, privacy.min_visitors)


def all_covisits(incidence: DataFrame) -> DataFrame:
    """Every pair with a co-visitor, unguarded."""
    return _pairs_among(
        incidence.groupBy("region", "poi_id").agg(F.count("*").alias("visitors")), incidence, 1
    )


def npmi(covisitors: Column, visitors_a: Column, visitors_b: Column, users: Column) -> Column:
    """log p(a, b) / p(a)p(b), over -log p(a, b). 1 for a pair that every user visited."""
    pmi = F.log(covisitors * users / (visitors_a * visitors_b))
    return F.when(covisitors == users, 1.0).otherwise(pmi / F.log(users / covisitors))


def _pairs_among(pois: DataFrame, incidence: DataFrame, at_least: int) -> DataFrame:
    users = incidence.groupBy("region").agg(F.count_distinct("user_id").alias("users"))
    visits = incidence.select("region", "user_id", "poi_id").join(pois, ["region", "poi_id"])
    a, b = (
        visits.select(
            "region", "user_id", F.col("poi_id").alias(f"poi_{s}"), F.col("visitors").alias(f"visitors_{s}")
        )
        for s in "ab"
    )
    return (
        a.join(b, ["region", "user_id"])
        .where(F.col("poi_a") < F.col("poi_b"))
        .groupBy("region", "poi_a", "poi_b", "visitors_a", "visitors_b")
        .agg(F.count("*").alias("covisitors"))
        .where(F.col("covisitors") >= at_least)
        .join(F.broadcast(users), "region")
        .select(
            "region",
            "poi_a",
            "poi_b",
            "covisitors",
            npmi(*map(F.col, ("covisitors", "visitors_a", "visitors_b", "users"))).alias("npmi"),
        )
    )
