"""Which document suits which target place, and why. The five algorithms differ only in their thresholds."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.content.locality import GeotagSettings, SuitabilitySettings, Thresholds
from serendip.sylar.geotagging.tagging import Geotags
from serendip.sylar.suitability.locations import LOCATION, ORIGINS, locations
from serendip.sylar.suitability.reaching import RULES, reach
from serendip.sylar.suitability.targets import targets
from serendip.warehouse.pieces import Keep


def suitability(
    geotags: Geotags,
    places: DataFrame,
    settings: SuitabilitySettings | None = None,
    geotag_settings: GeotagSettings | None = None,
    *,
    documents: DataFrame | None = None,
    corpus: Geotags | None = None,
    sites: DataFrame | None = None,
    keep: Keep = lambda frame: frame,
) -> DataFrame:
    """The pairs of a geotagged document and one of `places` (place_id, name, latitude, longitude) that suit.

    `geotag_settings` names the gazetteer, and must be those of `geotags`. `documents` adds their own
    coordinates. Persons and organisations get their locations from `corpus`, or else each document's from all
    the others. `sites` has organisation, latitude and longitude. `keep` stores a frame and returns it
    re-read; without one, the locations are worked out more than once.
    """
    settings = settings or SuitabilitySettings()
    located = keep(locations(geotags, settings, documents, corpus, sites))
    return suitable(located, keep(targets(places, geotag_settings or GeotagSettings())), settings.thresholds)


def suitable(located: DataFrame, places: DataFrame, thresholds: Thresholds) -> DataFrame:
    """Many documents share a location, so what it reaches is found once."""
    reached = reach(located.select(*LOCATION).distinct(), places, thresholds)
    pairs = located.select("doc_id", "site", "location", "origin", "entity").join(
        reached.select("site", "place_id", "rule", "distance_km"), "site"
    )
    return first_reasons(pairs)


def first_reasons(pairs: DataFrame) -> DataFrame:
    """One row a pair: by the order of `ORIGINS`, then that of `RULES`, then the nearest."""
    origin = F.array_position(F.lit(list(ORIGINS)), F.col("origin"))
    order = Window.partitionBy("doc_id", "place_id").orderBy(
        origin, "rule", "distance_km", "location", "entity"
    )
    named_rule = F.lit(list(RULES))[F.col("rule")].alias("rule")
    return (
        pairs.withColumn("rank", F.row_number().over(order))
        .where(F.col("rank") == 1)
        .select("doc_id", "place_id", named_rule, "location", "distance_km", "origin", "entity")
    )
