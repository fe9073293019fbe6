"""Section 6.5.1: five recommenders of stories for a place, none of which knows the listener.

Each takes the nearest texts, or texts at random, from a pool. A pool's name is the method's, a colon, and
the identity or the area where the method has a pool for each.
"""

from functools import reduce

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.content.identity import StorySettings
from serendip.config.content.locality import GeotagSettings
from serendip.sylar.geotagging.places import AREAS
from serendip.sylar.identity.drawing import at_random
from serendip.sylar.identity.locating import POSITION, document_locations, with_nearest_identity
from serendip.sylar.identity.nearest import nearest
from serendip.sylar.identity.reasons import reason
from serendip.sylar.suitability.reaching import distance_km
from serendip.sylar.suitability.targets import targets
from serendip.warehouse.content.identity import PLACE_STORIES
from serendip.warehouse.pieces import Keep


def is_unusual() -> Column:
    """Eq. 6.2 with λ = θ, for document_identities joined to identities. False where either is unknown."""
    return F.coalesce(F.col("similarity") < F.col("mean_similarity"), F.lit(False))


def place_stories(
    places: DataFrame,
    documents: DataFrame,
    identities: DataFrame,
    document_identities: DataFrame,
    settings: StorySettings | None = None,
    *,
    toponyms: DataFrame | None = None,
    geotag_settings: GeotagSettings | None = None,
    keep: Keep = lambda frame: frame,
) -> DataFrame:
    """The lists of `places` (place_id, name, latitude, longitude). Without `toponyms`, GH lists nothing.

    `geotag_settings` names the gazetteer, and must be those of `toponyms`. `keep` stores and re-reads.
    """
    settings = settings or StorySettings()
    stories = document_identities.join(identities.select("identity_id", "mean_similarity"), "identity_id")
    about = ("doc_id", "text_id", "identity_id", "similarity", "is_event", is_unusual().alias("is_unusual"))
    locations = keep(document_locations(documents, toponyms).join(stories.select(*about), "doc_id"))
    placed = keep(with_nearest_identity(places.select("place_id", *POSITION), identities))

    near = nearest(_near(locations, F.col("is_event"), F.col("is_unusual")), _near(placed), settings.top_n)
    texts = locations.where("is_unusual").select(_pool("PI", "identity_id"), "doc_id", "text_id")
    asking = placed.select(_pool("PI", "identity_id"), "place_id")
    picks = [
        near.withColumn("area", F.lit(None).cast("string")),
        at_random(texts, asking, settings.top_n, settings.seed),
    ]
    if toponyms is not None:
        named = toponyms.join(document_identities.select("doc_id", "text_id"), "doc_id")
        picks.append(
            _by_hierarchy(named, keep(targets(places, geotag_settings or GeotagSettings())), settings)
        )
    picked = reduce(lambda first, second: first.unionByName(second, allowMissingColumns=True), picks)
    listed = _ranked(_measured(picked, locations, placed), settings)
    usual = identities.select("identity_id", "top_terms")
    shown = {"reason": reason(), "distance_km": F.rint(F.col("distance_km") * 1000) / 1000}
    return listed.join(usual, "identity_id").withColumns(shown).select(PLACE_STORIES.columns)


def _pool(method: str, *key: str) -> Column:
    return F.concat(F.lit(f"{method}:"), *key).alias("pool")


def _near(rows: DataFrame, for_events: Column | bool = True, for_identity: Column | bool = True) -> DataFrame:
    """A row for each of the pools that go by distance."""
    pools = F.array(
        _pool("ND"),
        F.when(F.lit(for_events), _pool("EA")),
        F.when(F.lit(for_identity), _pool("ND+PI", "identity_id")),
    )
    return rows.withColumn("pool", F.explode(pools)).where("pool IS NOT NULL")


def _by_hierarchy(toponyms: DataFrame, places: DataFrame, settings: StorySettings) -> DataFrame:
    """Texts that name an area around the place, and its name as `area`. Smaller areas come first."""
    areas = toponyms.where(F.col("kind").isin(*AREAS)).select(
        _pool("GH", "hierarchy"), "doc_id", "text_id", "name"
    )
    codes, parents = (
        F.split("hierarchy", "/"),
        F.regexp_count("hierarchy", F.lit("/")) - F.col("is_area").cast("int"),
    )
    around = (
        places.where(parents > 0)
        .withColumn("depth", F.explode(F.sequence(F.lit(1), parents)))
        .withColumn("area", F.concat(F.array_join(F.slice(codes, 1, "depth"), "/"), F.lit("/")))
        .select(_pool("GH", "area"), "place_id")
    )
    order = F.col("order") - settings.top_n * F.regexp_count("pool", F.lit("/"))
    return (
        at_random(areas, around, settings.top_n, settings.seed)
        .join(areas.groupBy("pool").agg(F.min("name").alias("area")), "pool")
        .withColumn("order", order)
    )


def _measured(picks: DataFrame, locations: DataFrame, places: DataFrame) -> DataFrame:
    """One row for each place, method and text: its first pick, at its nearest location."""
    at = places.select("place_id", *(F.col(name).alias(f"place_{name}") for name in POSITION))
    text = Window.partitionBy("place_id", "method", "text_id")
    first = F.row_number().over(text.orderBy("order", "doc_id", "distance_km", F.asc_nulls_last("location")))
    return (
        picks.join(locations, "doc_id")
        .join(at, "place_id")
        .withColumns({"method": F.substring_index("pool", ":", 1), "distance_km": distance_km()})
        .repartition("place_id")
        .withColumn("first", first)
        .where(F.col("first") == 1)
    )


def _ranked(stories: DataFrame, settings: StorySettings) -> DataFrame:
    if settings.max_km:
        stories = stories.where((F.col("distance_km") <= settings.max_km) | (F.col("method") == "GH"))
    rank = F.row_number().over(Window.partitionBy("place_id", "method").orderBy("order", "doc_id"))
    return stories.withColumn("rank", rank).where(F.col("rank") <= settings.top_n)
