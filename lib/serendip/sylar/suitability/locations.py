"""The locations of each document: those that it names, and those that its persons and organisations imply."""

from functools import reduce

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.content.locality import SuitabilitySettings, Thresholds
from serendip.sylar.geotagging.places import AREAS, GUESS
from serendip.sylar.geotagging.tagging import Geotags
from serendip.sylar.suitability.associating import entity_number, inferred, mentions
from serendip.sylar.suitability.targets import ON_THE_GLOBE

# `site` is a hash of the rest, which the joins move in its place. `area` is the location's own hierarchy if
# places can lie in it, and else null.
LOCATION = ("site", "location", "latitude", "longitude", "area", "importance")
ORIGINS = ("coordinates", "text", "site", "person", "organisation")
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
    if fractions := thresholds.fractions:
        mentioned = mentions(geotags.entities, fractions)
        taught = corpus and (
            mentions(corpus.entities, fractions),
            named_locations(corpus.toponyms, thresholds),
        )
        described = _places((corpus or geotags).toponyms).select(*LOCATION).distinct()
        parts.append(inferred(mentioned, named, taught, settings).join(described, "site"))
        if sites is not None:
            keyed = sites.select(
                entity_number(F.lit("organisation"), "organisation"), "latitude", "longitude"
            )
            parts.append(_points(mentioned.join(keyed, "number"), "site", "entity"))
    return reduce(lambda left, right: left.unionByName(right, allowMissingColumns=True), parts)


def named_locations(toponyms: DataFrame, thresholds: Thresholds) -> DataFrame:
    """Each document's distinct places, less those that are too coarse for it and not in its title."""
    granularity, document = F.col("granularity"), Window.partitionBy("doc_id")
    coarse = F.lit(False)
    if thresholds.granularity_gap is not None:
        coarse |= granularity < F.avg(granularity).over(document) - thresholds.granularity_gap
    if thresholds.drop_countries:
        coarse |= (granularity <= _COUNTRY) & (F.max(granularity).over(document) > _COUNTRY)
    return (
        _places(toponyms)
        .repartition("doc_id")
        .groupBy("doc_id", *LOCATION, "granularity")
        .agg(F.bool_or(F.col("part") == "title").alias("in_title"))
        .withColumn("kept", ~coarse | F.col("in_title"))
        .where("kept")
        .select("doc_id", *LOCATION)
    )


def _places(toponyms: DataFrame) -> DataFrame:
    area = F.when(F.col("kind").isin(*AREAS), F.col("hierarchy"))
    places = toponyms.where(F.col("kind") != GUESS).withColumns({"location": F.col("name"), "area": area})
    return places.select(
        "doc_id", "part", "granularity", F.xxhash64(*LOCATION[1:]).alias("site"), *LOCATION[1:]
    )


def _points(rows: DataFrame, origin: str, *columns: str) -> DataFrame:
    site = F.xxhash64("latitude", "longitude").alias("site")
    return rows.where(ON_THE_GLOBE).select(
        "doc_id", site, "latitude", "longitude", F.lit(origin).alias("origin"), *columns
    )
