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
    """The join moves the POIs' numbers, which sort as their ids do, in place of the ids."""
    by_id = Window.partitionBy("region").orderBy("poi_id")
    numbered = pois.select("region", "poi_id", "visitors", F.row_number().over(by_id).alias("member"))
    visits = incidence.join(numbered.hint("shuffle_hash"), ["region", "poi_id"])
    users = incidence.groupBy("region").agg(F.count_distinct("user_id").alias("users"))
    strength = npmi(*map(F.col, ("shared", "visitors_a", "visitors_b", "users")))
    return (
        overlaps(visits.select("region", "member", F.col("user_id").alias("set")), at_least)
        .join(_as_end("a", numbered), ["a", "region"])
        .join(_as_end("b", numbered), ["b", "region"])
        .join(F.broadcast(users), "region")
        .select("region", "poi_a", "poi_b", F.col("shared").alias("covisitors"), strength.alias("npmi"))
    )


def _as_end(end: str, numbered: DataFrame) -> DataFrame:
    names = {"member": end, "poi_id": f"poi_{end}", "visitors": f"visitors_{end}"}
    return numbered.withColumnsRenamed(names).hint("shuffle_hash")
