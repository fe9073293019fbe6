"""The traits of section 6.3.4, as rows of user_id, trait, basis, value and evidence.

`evidence` counts the observations behind a value. Values can be compared where they have the same `basis`.
"""

from collections.abc import Sequence
from functools import reduce

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from serendip.sylar.receptiveness.items import Items, topics_of
from serendip.sylar.receptiveness.serendipity import NEUTRAL

_MAX_TOPICS = 10_000


def as_trait(rows: DataFrame, trait: str, basis: str = "") -> DataFrame:
    value = F.round(F.col("value").cast("double"), 9).alias("value")
    return rows.select("user_id", F.lit(trait).alias("trait"), F.lit(basis).alias("basis"), value, "evidence")


def curiosity(history: DataFrame) -> DataFrame:
    """Switches of mode, plus the items of each mode. Hearing an item again shows no curiosity."""
    in_order = Window.partitionBy("user_id").orderBy("timestamp", "mode")
    switches = (
        history.dropna(subset=["timestamp", "mode"])
        .withColumn("switched", F.col("mode") != F.lag("mode").over(in_order))
        .groupBy("user_id")
        .agg(F.count_if("switched").alias("switches"))
    )
    items = F.count_distinct(F.struct("doc_id", "track_id", "mode")).alias("evidence")
    users = history.groupBy("user_id").agg(items).join(switches, "user_id", "left").fillna(0, "switches")
    return as_trait(users.withColumn("value", F.col("evidence") + F.col("switches")), "curiosity")


def variety(interests: DataFrame) -> DataFrame:
    """The deviation of a user's interests over their mean, and the share of all topics that they welcome."""
    # The ratio depends on where a scale starts, and the dissertation's runs from 1 to 5.
    rating = 1 + 4 * F.col("rating")
    users = interests.groupBy("user_id").agg(
        F.count("*").alias("evidence"),
        (F.stddev_pop(rating) / F.avg(rating)).alias("variance"),
        F.count_if(F.col("rating") >= NEUTRAL).alias("welcome"),
    )
    topics = F.broadcast(interests.agg(F.count_distinct("topic").alias("topics")))
    variance = users.where(F.col("evidence") > 1).withColumn("value", F.col("variance"))
    diversity = users.crossJoin(topics).withColumn("value", F.col("welcome") / F.col("topics"))
    return as_trait(variance, "interest_variance").union(as_trait(diversity, "interest_diversity"))


def unpredictability_by_ratings(predicted_ratings: DataFrame) -> DataFrame:
    return _error(predicted_ratings.where(F.col("method") == "pi_cbf").dropna(subset="predicted"), "ratings")


def unpredictability_by_interests(
    history: DataFrame, interests: DataFrame, kinds: Sequence[Items]
) -> DataFrame:
    """An item's rating is predicted as the weighted mean of the user's interest in its top three topics."""
    commonest = interests.groupBy("topic").count().orderBy(F.desc("count"), "topic").limit(_MAX_TOPICS)
    topics = commonest.toArrow()["topic"].combine_chunks().sort()
    stated = interests.withColumnRenamed("rating", "interest")
    rated = history.dropna(subset="rating").join(interests, "user_id", "semi")
    predicted = F.sum(F.col("weight") * F.col("interest")) / F.sum("weight")
    predictions = (
        _latest(rated, items.key)
        .join(topics_of(items, topics), items.key)
        .join(stated, ["user_id", "topic"])
        .groupBy("user_id", items.key, "rating")
        .agg(predicted.alias("predicted"))
        for items in kinds
    )
    return _error(reduce(lambda first, second: first.union(second), predictions), "interests")


def _latest(rated: DataFrame, key: str) -> DataFrame:
    return rated.groupBy("user_id", key).agg(F.max(F.struct("timestamp", "rating"))["rating"].alias("rating"))


def _error(predictions: DataFrame, basis: str) -> DataFrame:
    rmse = F.sqrt(F.avg((F.col("predicted") - F.col("rating")) ** 2))
    users = predictions.groupBy("user_id").agg(rmse.alias("value"), F.count("*").alias("evidence"))
    return as_trait(users, "unpredictability", basis)
