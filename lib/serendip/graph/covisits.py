"""Pairs of POIs that the same users visited, with their NPMI (DISCOVERY, Eq. 2)."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.settings import PrivacySettings
from serendip.graph.guards import allowed_pois
from serendip.graph.overlaps import overlaps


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
    """The join moves numbers in place of regions and POIs. Those of POIs sort as their ids do."""
    regions = incidence.groupBy("region").agg(F.count_distinct("user_id").alias("users"))
    regions = regions.withColumn("area", F.row_number().over(Window.orderBy("region")))
    member = F.row_number().over(Window.partitionBy("region").orderBy("poi_id"))
    numbered = pois.select("region", "poi_id", "visitors", member.alias("member")).hint("shuffle_hash")
    visits = incidence.join(numbered, ["region", "poi_id"]).join(
        F.broadcast(regions.select("region", "area")), "region"
    )
    memberships = visits.select(F.col("area").alias("region"), "member", F.col("user_id").alias("set"))
    strength = npmi(*map(F.col, ("shared", "visitors_a", "visitors_b", "users")))
    return (
        overlaps(memberships, at_least)
        .withColumnRenamed("region", "area")
        .join(F.broadcast(regions), "area")
        .join(_as_end("a", numbered), ["region", "a"])
        .join(_as_end("b", numbered), ["region", "b"])
        .select("region", "poi_a", "poi_b", F.col("shared").alias("covisitors"), strength.alias("npmi"))
    )


def _as_end(end: str, numbered: DataFrame) -> DataFrame:
    return numbered.withColumnsRenamed({"member": end, "poi_id": f"poi_{end}", "visitors": f"visitors_{end}"})
