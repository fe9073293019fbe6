"""What a playlist knows of each story, whoever listens: where it is set, and how typical it is there."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.content.locality import SuitabilitySettings
from serendip.sylar.geotagging.tagging import Geotags
from serendip.sylar.suitability.locations import LOCATION, locations

_TITLE_LENGTH = 80
# In mentions in the text: one in the title, and a location that is only implied.
_IN_TITLE, _IMPLIED = 2, 0.5


def on_grid() -> dict[str, Column]:
    """Positions to about a kilometre, so that the stories and listeners of a dense city share a few."""
    return {name: F.round(name, 2) for name in ("latitude", "longitude")}


def stories_of(documents: DataFrame, placed: DataFrame, identities: DataFrame) -> DataFrame:
    """`doc_id`, `title`, `top_terms`, `is_typical` (the reverse of Eq. 6.2), `typicality` and `story`.

    Typicality is the rank of the document's cosine to its identity, from 0 to 1. Documents with one text
    are one `story`, whatever their titles. `is_typical` is null in an identity too small to tell.
    """
    by_similarity = Window.partitionBy("identity_id").orderBy("similarity")
    opening = F.regexp_replace("text", rf"(?s)^(.{{{_TITLE_LENGTH}}}).+", "$1…")
    return (
        placed.join(identities.select("identity_id", "mean_similarity", "top_terms"), "identity_id")
        .withColumn(
            "typicality", (F.percent_rank().over(by_similarity) + F.cume_dist().over(by_similarity)) / 2
        )
        .join(documents.select("doc_id", "title", "text"), "doc_id")
        .select(
            "doc_id",
            F.coalesce(F.nullif("title", F.lit("")), opening).alias("title"),
            F.xxhash64(F.coalesce(F.nullif("text", F.lit("")), "title")).alias("story"),
            "top_terms",
            "typicality",
            (F.col("similarity") >= F.col("mean_similarity")).alias("is_typical"),
        )
    )


def scenes_of(documents: DataFrame, geotags: Geotags, settings: SuitabilitySettings) -> DataFrame:
    """`doc_id`, the columns `LOCATION`, and the `share` of the document that is set there.

    The shares go by mentions. A document's own coordinates count as much as all of those together.
    """
    key = ["doc_id", "location", "latitude", "longitude"]
    mentions = (
        geotags.toponyms.withColumnRenamed("name", "location")
        .groupBy(*key)
        .agg(F.sum(F.when(F.col("part") == "title", _IN_TITLE).otherwise(1)).alias("mentions"))
    )
    located = locations(geotags, settings, documents.withColumns(on_grid()))
    sites = located.groupBy("doc_id", *LOCATION).agg(
        F.bool_or(F.col("origin") == "coordinates").alias("is_own")
    )
    document, weight = Window.partitionBy("doc_id"), F.col("weight")
    named = F.when(~F.col("is_own"), F.coalesce("mentions", F.lit(_IMPLIED)))
    return (
        sites.join(mentions, key, "left")
        .withColumn("weight", F.coalesce(named, F.sum(named).over(document), F.lit(1)))
        .select("doc_id", *LOCATION, (weight / F.sum(weight).over(document)).alias("share"))
    )
