"""The locations of each document: those that it names, and those that its persons and organisations imply."""

from functools import reduce

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.locality import SuitabilitySettings, Thresholds
from serendip.sylar.geotagging.places import AREAS, GUESS
from serendip.sylar.geotagging.tagging import Geotags

# `area` is the location's own hierarchy if places can lie in it, and else null.
LOCATION = ("location", "latitude", "longitude", "area", "importance")
ORIGINS = ("coordinates", "text", "site", "person", "organisation")
# A location that the document names as well counts this many times.
_NAMED_WEIGHT = 2
# Sums of shares are rounded, for their last bits depend on the order of adding.
_DECIMALS = 9
_COUNTRY = 2


def locations(
    geotags: Geotags,
    settings: SuitabilitySettings,
    documents: DataFrame | None = None,
    corpus: Geotags | None = None,
    sites: DataFrame | None = None,
) -> DataFrame:
    """L_M of Algorithm 4.5: doc_id, the columns `LOCATION`, origin and entity."""
    thresholds = settings.thresholds
    named = named_locations(geotags.toponyms, thresholds)
    parts = [named.withColumns({"origin": F.lit("text"), "entity": F.lit(None).cast("string")})]
    if documents is not None:
        parts.append(_points(documents, "coordinates"))
    if fractions := _fractions(thresholds):
        mentioned = _mentioned(geotags.entities).where(F.col("origin").isin(*fractions))
        parts.append(_inferred(mentioned, named, corpus, settings))
        if sites is not None and "organisation" in fractions:
            parts.append(_at_sites(mentioned, sites))
    return reduce(lambda left, right: left.unionByName(right, allowMissingColumns=True), parts)


def named_locations(toponyms: DataFrame, thresholds: Thresholds) -> DataFrame:
    """Each document's distinct places, less those that are too coarse for it and not in its title."""
    area = F.when(F.col("kind").isin(*AREAS), F.col("hierarchy"))
    places = (
        toponyms.where(F.col("kind") != GUESS)
        .withColumns({"location": F.col("name"), "area": area})
        .groupBy("doc_id", *LOCATION, "granularity")
        .agg(F.bool_or(F.col("part") == "title").alias("in_title"))
    )
    granularity, document = F.col("granularity"), Window.partitionBy("doc_id")
    coarse = F.lit(False)
    if thresholds.granularity_gap is not None:
        coarse |= granularity < F.avg(granularity).over(document) - thresholds.granularity_gap
    if thresholds.drop_countries:
        coarse |= (granularity <= _COUNTRY) & (F.max(granularity).over(document) > _COUNTRY)
    return places.withColumn("kept", ~coarse | F.col("in_title")).where("kept").select("doc_id", *LOCATION)


def associations(mentioned: DataFrame, named: DataFrame, most: int) -> DataFrame:
    """Each entity's `most` locations, with the documents that name both, and their sum over all locations."""
    entity = Window.partitionBy("origin", "key")
    rank = F.row_number().over(entity.orderBy(F.desc("together"), *LOCATION))
    return (
        mentioned.join(named, "doc_id")
        .groupBy("origin", "key", *LOCATION)
        .agg(F.count("*").alias("together"))
        .withColumns({"total": F.sum("together").over(entity), "rank": rank})
        .where(F.col("rank") <= most)
        .select("origin", "key", *LOCATION, "together", "total")
    )


def _fractions(thresholds: Thresholds) -> dict[str, float]:
    both = {"person": thresholds.person_fraction, "organisation": thresholds.organisation_fraction}
    return {origin: fraction for origin, fraction in both.items() if fraction is not None}


def _key(name: str) -> Column:
    return F.regexp_replace(F.lower(F.trim(name)), r"^the\s|[^\p{L}\p{N}]+", "")


def _mentioned(entities: DataFrame) -> DataFrame:
    return entities.groupBy("doc_id", F.col("kind").alias("origin"), _key("entity").alias("key")).agg(
        F.min("entity").alias("entity")
    )


def _inferred(
    mentioned: DataFrame, named: DataFrame, corpus: Geotags | None, settings: SuitabilitySettings
) -> DataFrame:
    """L_BP and L_BO: the best fraction of what a document's entities go with elsewhere, and at least one."""
    fraction = F.create_map(*(F.lit(one) for pair in _fractions(settings.thresholds).items() for one in pair))
    candidates = Window.partitionBy("doc_id", "origin")
    rank = F.row_number().over(candidates.orderBy(F.desc("score"), *LOCATION))
    strongest = F.max(F.struct("share", "entity"))
    return (
        _shares(mentioned, named, corpus, settings)
        .groupBy("doc_id", "origin", *LOCATION)
        .agg(F.round(F.sum("share"), _DECIMALS).alias("score"), strongest["entity"].alias("entity"))
        .withColumns({"rank": rank, "candidates": F.count("*").over(candidates)})
        .where(
            F.col("rank") <= F.greatest(F.lit(1), F.floor(F.col("candidates") * fraction[F.col("origin")]))
        )
        .select("doc_id", *LOCATION, "origin", "entity")
    )


def _shares(
    mentioned: DataFrame, named: DataFrame, corpus: Geotags | None, settings: SuitabilitySettings
) -> DataFrame:
    """For each entity of a document, each location's share of its co-occurrences in other documents."""
    learned = (mentioned, named)
    if corpus:
        learned = _mentioned(corpus.entities), named_locations(corpus.toponyms, settings.thresholds)
    own = named.groupBy("doc_id").agg(F.collect_list(F.struct(*LOCATION)).alias("own"))
    is_named = F.coalesce(F.array_contains("own", F.struct(*LOCATION)), F.lit(False))
    together, total = F.col("together"), F.col("total")
    if not corpus:
        together, total = together - is_named.cast("int"), total - F.coalesce(F.array_size("own"), F.lit(0))
    share = together / total * F.when(is_named, _NAMED_WEIGHT).otherwise(1)
    return (
        mentioned.join(own, "doc_id", "left")
        .join(associations(*learned, settings.max_associations), ["origin", "key"])
        .where(together > 0)
        .select("doc_id", *LOCATION, "origin", "entity", share.alias("share"))
    )


def _at_sites(mentioned: DataFrame, sites: DataFrame) -> DataFrame:
    """L_OD."""
    keyed = sites.select(_key("organisation").alias("key"), "latitude", "longitude")
    return _points(mentioned.where(F.col("origin") == "organisation").join(keyed, "key"), "site", "entity")


def _points(rows: DataFrame, origin: str, *columns: str) -> DataFrame:
    placed = F.col("latitude").between(-90, 90) & F.col("longitude").between(-180, 180)
    return rows.where(placed).select(
        "doc_id", "latitude", "longitude", F.lit(origin).alias("origin"), *columns
    )
