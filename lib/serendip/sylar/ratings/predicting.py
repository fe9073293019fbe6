"""How much users will like stories at places, and whether those would be serendipitous."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from serendip.config.content.ratings import RatingSettings
from serendip.sylar.ratings.blocks import answered
from serendip.sylar.ratings.heard import heard_stories, positioned
from serendip.warehouse.pieces import Keep


def predict(
    wanted: DataFrame,
    history: DataFrame,
    document_terms: DataFrame,
    identities: DataFrame,
    document_identities: DataFrame,
    settings: RatingSettings,
    keep: Keep,
) -> DataFrame:
    """A row for each of `wanted`, which has user_id, doc_id, latitude and longitude, and is read twice.

    `predicted` is PI-CBF's rating from 0 to 1, and `likeness` the cosine to the mean of the stories that the
    user heard and did not dislike. Either is null where nothing is known. `is_serendipitous` is never null.
    """
    heard = keep(heard_stories(history, document_terms, document_identities, settings))
    questions = positioned(wanted.select("user_id", "doc_id", "latitude", "longitude"), document_identities)
    unrated = questions.withColumns(dict.fromkeys(("rating", "surprise"), F.lit(None).cast("double")))
    is_serendipitous = (F.col("pi_cbf") >= settings.threshold) & F.col("is_unusual")
    found = answered(unrated, heard, document_terms, identities, document_identities, settings, keep)
    return found.select(
        "user_id",
        "doc_id",
        F.col("pi_cbf").alias("predicted"),
        is_serendipitous.eqNullSafe(True).alias("is_serendipitous"),
        "likeness",
    )
