"""Hands blocks of neighbouring users to the executors, each with one copy of every vector that it needs."""

from collections.abc import Callable
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.content.ratings import RatingSettings
from serendip.sylar.identity.locating import POSITION, with_nearest_identity
from serendip.sylar.ratings.answering import ANSWERS, Role, answers
from serendip.sylar.ratings.places import place, ratings_around
from serendip.sylar.space import cube_of, point_of
from serendip.warehouse.pieces import Keep

BLOCK_ROWS = 250_000
_REGION_KM = 2000


def answered(
    questions: DataFrame,
    heard: DataFrame,
    document_terms: DataFrame,
    identities: DataFrame,
    document_identities: DataFrame,
    settings: RatingSettings,
    keep: Keep,
    *,
    hold_out: bool = False,
) -> DataFrame:
    """Rows of `ANSWERS` for `questions`: user_id, doc_id, a position, and rating and surprise or nulls."""
    questions = questions.select(
        "user_id", "doc_id", "rating", "surprise", *POSITION, place(settings).alias("place")
    )
    blocks = keep(_blocks(questions, heard, hold_out))
    asked = keep(questions.join(blocks, "user_id"))
    own = heard.select("user_id", "doc_id", "rating").join(blocks.drop("is_cold"), "user_id")
    known = keep(_as(Role.HEARD, own).unionByName(_of_places(asked, heard, settings), True))
    rows = _as(Role.ASKED, asked.drop("is_cold")).unionByName(known, True)
    stories = rows.select("block", "doc_id").distinct().join(document_terms, "doc_id")
    homes = document_identities.select("doc_id", "identity_id", "similarity")
    vectors = stories.join(homes, "doc_id", "left").unionByName(_general_identities(asked, identities), True)
    return by_block(rows, vectors, partial(answers, settings=settings, hold_out=hold_out), ANSWERS.schema)


def by_block(
    rows: DataFrame, vectors: DataFrame, work: Callable[[pa.Table, pa.Table], pa.Table], schema: str
) -> DataFrame:
    """What `work` makes of the rows and the vectors of each `block`."""
    # The vectors' columns descend from the rows', and Spark tells them apart only once they are named anew.
    both = rows.groupBy("block").cogroup(vectors.toDF(*vectors.columns).groupBy("block"))
    return both.applyInArrow(lambda rows, vectors: work(rows, vectors), schema)


def _blocks(questions: DataFrame, heard: DataFrame, hold_out: bool) -> DataFrame:
    """Each user's `block`, and whether they are without ratings. Neighbours share stories and places."""
    asking = questions.groupBy("user_id").agg(
        F.count("*").alias("questions"),
        F.min("place").alias("place"),
        F.min(cube_of(point_of(), _REGION_KM)).alias("region"),
    )
    hearing = heard.groupBy("user_id").agg(F.count("*").alias("heard"), F.count("rating").alias("rated"))
    so_far = (
        Window.partitionBy("region").orderBy("place", "user_id").rowsBetween(Window.unboundedPreceding, 0)
    )
    part = F.floor(F.sum(F.col("questions") + F.col("heard")).over(so_far) / BLOCK_ROWS)
    users = asking.join(hearing, "user_id", "left").fillna(0, ["heard", "rated"])
    is_cold = F.col("rated") <= int(hold_out)
    return users.select("user_id", F.xxhash64("region", part).alias("block"), is_cold.alias("is_cold"))


def _of_places(asked: DataFrame, heard: DataFrame, settings: RatingSettings) -> DataFrame:
    """The ratings that make each place's identity, and those for Eq. 6.5 where a user has none."""
    about, given = F.lit(Role.ABOUT_PLACE.value), F.lit(Role.GIVEN_AT_PLACE.value)
    roles = F.when(F.bool_or("is_cold"), F.array(about, given)).otherwise(F.array(about))
    places = asked.dropna(subset="place").groupBy("block", "place").agg(roles.alias("roles"))
    needed = places.select("block", "place", F.explode("roles").alias("role"))
    return needed.join(ratings_around(needed.drop("block").distinct(), heard, settings), ["place", "role"])


def _general_identities(asked: DataFrame, identities: DataFrame) -> DataFrame:
    """Those that are the nearest to some question of a block."""
    nearest = with_nearest_identity(asked.select("block", *POSITION).distinct(), identities)
    needed = nearest.select("block", "identity_id").distinct()
    theta = F.col("mean_similarity").alias("similarity")
    return needed.join(identities.select("identity_id", *POSITION, theta, "terms", "weights"), "identity_id")


def _as(role: Role, rows: DataFrame) -> DataFrame:
    return rows.withColumn("role", F.lit(role.value))
