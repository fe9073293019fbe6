"""The locations of each document: those that it names, and those that its persons and organisations imply."""

from functools import reduce

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.content.locality import SuitabilitySettings, Thresholds
from serendip.sylar.geotagging.places import AREAS, GUESS
from serendip.sylar.geotagging.tagging import Geotags
from serendip.sylar.suitability.associating import entity_number, inferred, lessons, mentions
from serendip.sylar.suitability.targets import ON_THE_GLOBE

# `site` is a hash of the place, which the joins move in its place. `area` is the location's own hierarchy if
# places can lie in it, and else null.
LOCATION = ("site", "location", "latitude", "longitude", "area", "importance")
ORIGINS = ("coordinates", "text", "site", "person", "organisation")
_COUNTRY, _STATE = 2, 3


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
    if thresholds.fractions:
        mentioned, teachers = mentions(geotags.entities, thresholds), corpus or geotags
        taught = lessons(
            mentions(teachers.entities, thresholds), named_locations(teachers.toponyms, thresholds)
        )
        described = _places(teachers.toponyms).select(*LOCATION, "granularity", "state").distinct()
        implied = inferred(mentioned, named, taught, settings).join(described, "site")
        parts.append(_credible(implied, geotags.toponyms, thresholds.focus))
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
    if thresholds.focus is not None:
        coarse |= (granularity == _STATE) & ~_in_focus(thresholds.focus)
    return (
        _counted(toponyms)
        .withColumn("kept", ~coarse | F.col("in_title"))
        .where("kept")
        .select("doc_id", *LOCATION)
    )


def _credible(implied: DataFrame, toponyms: DataFrame, focus: float | None) -> DataFrame:
    """Weak evidence may add a place only in a document's main states, if it has any, and never a country."""
    if focus is not None:
        main = (
            _counted(toponyms)
            .withColumn("in_focus", _in_focus(focus))
            .where("in_focus")
            .groupBy("doc_id")
            .agg(F.collect_set("state").alias("main"))
        )
        agrees = F.col("main").isNull() | F.exists("main", lambda area: F.col("state").startswith(area))
        implied = implied.join(main, "doc_id", "left").where(
            F.col("firm") | (agrees & (F.col("granularity") > _COUNTRY))
        )
    return implied.select("doc_id", *LOCATION, "origin", "entity")


def _in_focus(focus: float) -> Column:
    """Whether a place's state has the share `focus` of the mentions that the document's main state has."""
    return F.col("in_state") >= focus * F.max("in_state").over(Window.partitionBy("doc_id"))


def _counted(toponyms: DataFrame) -> DataFrame:
    """Each document's distinct places, with its mentions of their state and of all that lies in it."""
    mentions_below_country = F.count_if(F.col("granularity") > _COUNTRY).alias("mentions")
    return (
        _places(toponyms)
        .repartition("doc_id")
        .groupBy("doc_id", *LOCATION, "granularity", "state")
        .agg(F.bool_or(F.col("part") == "title").alias("in_title"), mentions_below_country)
        .withColumn("in_state", F.sum("mentions").over(Window.partitionBy("doc_id", "state")))
    )


def _places(toponyms: DataFrame) -> DataFrame:
    """`state` is as much of the hierarchy as leads to the state."""
    area = F.when(F.col("kind").isin(*AREAS), F.col("hierarchy"))
    state = F.regexp_extract(F.coalesce("hierarchy", F.lit("")), "^([^/]*/){0,3}", 0)
    places = toponyms.where(F.col("kind") != GUESS).withColumns(
        {"location": F.col("name"), "area": area, "state": state}
    )
    site = F.xxhash64(*LOCATION[1:], "granularity", "state").alias("site")
    return places.select("doc_id", "part", "granularity", "state", site, *LOCATION[1:])


def _points(rows: DataFrame, origin: str, *columns: str) -> DataFrame:
    site = F.xxhash64("latitude", "longitude").alias("site")
    return rows.where(ON_THE_GLOBE).select(
        "doc_id", site, "latitude", "longitude", F.lit(origin).alias("origin"), *columns
    )
