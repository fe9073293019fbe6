"""The stories that each user has heard, once each and with a position."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.content.ratings import RatingSettings
from serendip.sylar.synthesis.frames import drawn


def heard_stories(
    history: DataFrame, document_terms: DataFrame, document_identities: DataFrame, settings: RatingSettings
) -> DataFrame:
    """A user's latest rated stories, and as many unrated. A story counts with its latest rating."""
    is_rated = F.col("rating").isNotNull()
    row = F.struct(is_rated.alias("is_rated"), "timestamp", "rating", "surprise", "latitude", "longitude")
    latest = Window.partitionBy("user_id", "is_rated").orderBy(
        F.desc("timestamp"), *drawn(settings.seed, "user_id", "doc_id")
    )
    stories = (
        history.join(document_terms.where(F.size("terms") > 0), "doc_id", "semi")
        .groupBy("user_id", "doc_id")
        .agg(F.max(row).alias("row"))
        .select("user_id", "doc_id", "row.*")
    )
    recent = stories.withColumn("age", F.row_number().over(latest)).where(
        F.col("age") <= settings.user_ratings
    )
    return positioned(recent.drop("age", "is_rated", "timestamp"), document_identities)


def positioned(rows: DataFrame, document_identities: DataFrame) -> DataFrame:
    """Adds `doc_latitude` and `doc_longitude`, which also stand in for a position that a row lacks."""
    names = ("latitude", "longitude")
    documents = document_identities.select("doc_id", *(F.col(name).alias(f"doc_{name}") for name in names))
    has_own = F.col("latitude").isNotNull() & F.col("longitude").isNotNull()
    return rows.join(documents, "doc_id", "left").withColumns(
        {name: F.when(has_own, F.col(name)).otherwise(F.col(f"doc_{name}")) for name in names}
    )
