"""The unheard stories near each listener's anchors. Listeners at one spot share the search."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from serendip.config import Settings
from serendip.sylar.playlists.stories import on_grid
from serendip.sylar.suitability.locations import LOCATION
from serendip.sylar.suitability.reaching import reach
from serendip.sylar.suitability.targets import targets
from serendip.warehouse.pieces import Keep

# So many times a playlist's length are considered for each listener.
BREADTH = 8
_MOST_HEARD = 4000
_HALF_NEAR_KM = 20
# A state's or a county's point says little of where a story is set.
_AREA_NEARNESS = 0.25
# Below this, a story names the place only in passing, or by a geotagger's mistake.
_LEAST_LOCALITY = 0.1
# Sums of these are exact, so they do not depend on the order of adding.
_EXACT = "decimal(20,10)"


def fit() -> Column:
    """Section 5.3.1, from 0.1 to 1: a local wants what is unusual at a place, anyone else what is typical."""
    is_local = F.col("is_local")
    degree = F.when(is_local, 1 - F.col("typicality")).otherwise(F.col("typicality"))
    return F.coalesce(0.1 + 0.4 * degree + 0.5 * (is_local != F.col("is_typical")).cast("int"), F.lit(0.55))


def candidates_for(
    anchors: DataFrame,
    stories: DataFrame,
    scenes: DataFrame,
    heard: DataFrame,
    settings: Settings,
    keep: Keep,
) -> DataFrame:
    """One row for a listener and a story, at the anchor that it is most local to, with its `score`.

    `heard` has user_id and story.
    """
    anchors = keep(_with_spots(anchors, heard, settings.playlists.length))
    spots = anchors.select("place_id", "latitude", "longitude", "depth").distinct()
    offers = _offers(spots, keep(_without_copies(scenes, stories)), settings, keep)
    most_local = Window.partitionBy("user_id", "story").orderBy(
        F.col("tie").isNotNull(), F.desc("locality"), "distance_km", "stop", "doc_id"
    )
    return (
        anchors.drop("latitude", "longitude")
        .join(offers, ["place_id", "is_local"])
        .where(F.col("place") <= F.col("depth"))
        .join(heard, ["user_id", "story"], "anti")
        .withColumn("place", F.row_number().over(most_local))
        .where(F.col("place") == 1)
        .drop("place", "place_id", "depth")
    )


def _without_copies(scenes: DataFrame, stories: DataFrame) -> DataFrame:
    """The scenes with their stories' standing, and at each site one copy of a story."""
    copy = F.row_number().over(Window.partitionBy("site", "story").orderBy("doc_id"))
    told = scenes.join(stories.select("doc_id", "story", "typicality", "is_typical"), "doc_id")
    return told.withColumn("copy", copy).where(F.col("copy") == 1).drop("copy")


def _with_spots(anchors: DataFrame, heard: DataFrame, length: int) -> DataFrame:
    """`depth` is how many stories to seek: enough for a whole playlist, besides those that were heard.

    It is a power of two, and part of the spot, so that no listener's search depends on another's.
    """
    counts = heard.groupBy("user_id").agg(F.least(F.count("*"), F.lit(_MOST_HEARD)).alias("heard"))
    stops = F.count("*").over(Window.partitionBy("user_id"))
    enough = length + BREADTH * length / stops + F.coalesce("heard", F.lit(0))
    return (
        anchors.withColumns(on_grid())
        .join(counts, "user_id", "left")
        .withColumn("depth", F.pow(F.lit(2), F.ceil(F.log2(enough))).cast("int"))
        .withColumn("place_id", F.concat_ws(" ", "latitude", "longitude", "depth"))
        .drop("heard")
    )


def _offers(spots: DataFrame, scenes: DataFrame, settings: Settings, keep: Keep) -> DataFrame:
    """Each spot's stories for a local and for a visitor, by `place`.

    A story's `locality` is the sum over its locations of share × nearness, and its `score` that × fit.
    """
    deepest = spots.agg(F.max("depth")).collect()[0][0] or 0
    best_here = Window.partitionBy("site", "is_local").orderBy(
        F.desc(F.col("share") * F.col("fit")), "doc_id"
    )
    told = (
        scenes.select("doc_id", "site", "share", "story", "typicality", "is_typical")
        .withColumn("is_local", F.explode(F.lit([False, True])))
        .withColumn("fit", fit())
        .withColumn("place", F.row_number().over(best_here))
        .where(F.col("place") <= deepest)
    )
    part = (F.col("share") * F.col("nearness")).cast(_EXACT)
    foremost = F.max(
        F.struct(part.alias("part"), "location", "latitude", "longitude", "distance_km", "is_area")
    )
    best_first = Window.partitionBy("place_id", "is_local").orderBy(F.desc("score"), "doc_id")
    return (
        _nearest_sites(spots, scenes, settings, keep)
        .join(told, "site")
        .where(F.col("place") <= F.col("depth"))
        .groupBy("place_id", "is_local", "doc_id", "story", "fit")
        .agg(F.sum(part).cast("double").alias("locality"), foremost.alias("foremost"))
        .where(F.col("locality") >= _LEAST_LOCALITY)
        .select("*", "foremost.*", (F.col("locality") * F.col("fit")).alias("score"))
        .withColumn("place", F.row_number().over(best_first))
        .drop("foremost", "part")
    )


def _nearest_sites(spots: DataFrame, scenes: DataFrame, settings: Settings, keep: Keep) -> DataFrame:
    """Of the locations that suit a spot, the nearest that hold `depth` stories between them."""
    sites = scenes.groupBy(*LOCATION).agg(F.sum(F.col("share").cast(_EXACT)).alias("held"))
    places = keep(targets(spots.withColumn("name", F.lit(None).cast("string")), settings.geotag))
    is_area = F.col("area").isNotNull()
    nearness = F.least(1 / (1 + F.col("distance_km") / _HALF_NEAR_KM), F.when(is_area, _AREA_NEARNESS))
    nearer = (
        Window.partitionBy("place_id")
        .orderBy(F.desc("nearness"), "site")
        .rowsBetween(Window.unboundedPreceding, -1)
    )
    return (
        reach(sites, places, settings.suitability.thresholds)
        .withColumns({"nearness": nearness, "is_area": is_area})
        .where(F.col("nearness") >= _LEAST_LOCALITY)
        .select(
            "place_id",
            "site",
            "location",
            "latitude",
            "longitude",
            "distance_km",
            "is_area",
            "nearness",
            "held",
        )
        .repartition("place_id")
        # `reach` gives a spot twice if it is both in an area and near its point.
        .dropDuplicates(["place_id", "site"])
        .join(spots.select("place_id", "depth"), "place_id")
        .withColumn("before", F.coalesce(F.sum("held").over(nearer), F.lit(0)))
        .where(F.col("before") < F.col("depth"))
        .drop("before", "held")
    )
