"""Who is whose friend, who took part in which post, and how often two people have been in touch."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F


def both_ways(friendships: DataFrame) -> DataFrame:
    """`user_id` and `friend_id`, once from each side."""
    pairs = _mirrored(friendships, "user_id", "friend_id")
    return pairs.where(F.col("user_id") != F.col("friend_id")).distinct()


def parts_in(posts: DataFrame, interactions: DataFrame | None) -> DataFrame:
    """`user_id`, `post_id` and the `kind` of part: post, share, reaction or tag."""
    author = F.col("author_id").alias("user_id")
    parts = (
        posts.select(author, "post_id", F.lit("post").alias("kind"))
        .union(posts.select(author, "original_id", F.lit("share")))
        .union(posts.select(F.explode("tagged"), "post_id", F.lit("tag")))
    )
    return (parts if interactions is None else parts.union(interactions.select(*parts.columns))).dropna()


def activity(parts: DataFrame) -> DataFrame:
    """Each `user_id` and `post_id` once. It is `active` unless the user was only tagged."""
    return parts.groupBy("user_id", "post_id").agg(F.bool_or(F.col("kind") != "tag").alias("active"))


def contacts(parts: DataFrame, posts: DataFrame) -> DataFrame:
    """f_INT of Eq. 6.9: how often `user_id` and `author_id` took part in each other's posts."""
    met = parts.join(posts.select("post_id", "author_id"), "post_id").where("user_id != author_id")
    pairs = _mirrored(met, "user_id", "author_id")
    return pairs.groupBy("user_id", "author_id").agg(F.count("*").alias("contacts"))


def circulation(parts: DataFrame, posts: DataFrame, friends: DataFrame, least: int) -> DataFrame:
    """For a `user_id` and a recent `story`, the friends who posted or shared it, where there are `least`.

    Strangers are not counted, so a story costs as much as its sharers have friends, and discloses nobody.
    """
    spread = (
        parts.where(F.col("kind").isin("post", "share"))
        .join(posts.select("post_id", "story"), "post_id")
        .select(F.col("user_id").alias("friend_id"), "story")
        .distinct()
    )
    widely = spread.groupBy("story").count().where(F.col("count") >= least)
    return (
        spread.join(widely.join(posts.where("recent"), "story", "semi"), "story", "semi")
        .join(friends, "friend_id")
        .groupBy("user_id", "story")
        .agg(F.count("*").alias("sharers"))
        .where(F.col("sharers") >= least)
    )


def offered(posts: DataFrame, friends: DataFrame) -> DataFrame:
    """Each of `posts` for each friend of its author, who is its `user_id`."""
    return posts.join(friends.withColumnRenamed("friend_id", "author_id"), "author_id")


def _mirrored(rows: DataFrame, first: str, second: str) -> DataFrame:
    sides = (
        F.struct(F.col(a).alias(first), F.col(b).alias(second)) for a, b in ((first, second), (second, first))
    )
    return rows.select(F.inline(F.array(*sides)))
