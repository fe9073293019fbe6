"""Tells which posts are copies of one story: those that share one post, or link to one address."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from serendip.sylar.synthesis.frames import MAX_CHARACTERS
from serendip.warehouse.pieces import Keep

# Each round doubles the length of the chains of shares that are followed. A circle of shares has no end.
_ROUNDS = 10


def with_stories(posts: DataFrame, keep: Keep) -> DataFrame:
    """Adds the number of each post's `story`, and to a share's text that of the post which it goes back to.

    A post that is shared but not among `posts` gets a row with no author, as users may have taken part in it.
    """
    roots = _roots(posts, keep)
    shared = roots.select(F.col("root").alias("post_id")).distinct()
    rooted = (
        posts.join(shared, "post_id", "full")
        .join(roots, "post_id", "left")
        .withColumn("root", F.coalesce("root", "post_id"))
    )
    is_share = F.col("root") != F.col("post_id")
    link = F.when(F.isnotnull("url"), F.struct(is_share.alias("is_share"), _address("url").alias("address")))
    families = rooted.groupBy("root").agg(
        F.min(link)["address"].alias("address"), F.max(F.when(~is_share, F.col("text"))).alias("root_text")
    )
    story = F.when(F.isnull("address"), F.xxhash64("root", F.lit("post"))).otherwise(F.xxhash64("address"))
    text = F.concat_ws("\n", "text", F.when(is_share, F.col("root_text")))
    return rooted.join(families, "root").select(
        *posts.drop("text", "url").columns,
        F.substring(text, 1, MAX_CHARACTERS).alias("text"),
        story.alias("story"),
    )


def _roots(posts: DataFrame, keep: Keep) -> DataFrame:
    """The `post_id` of each share, and the `root` of its chain."""
    roots = posts.select("post_id", F.col("original_id").alias("root")).where("root != post_id")
    for _ in range(_ROUNDS):
        onward = roots.join(roots.toDF("root", "further"), "root", "left")
        if onward.dropna(subset="further").isEmpty():
            break
        roots = keep(onward.select("post_id", F.coalesce("further", "root").alias("root")))
    return roots


def _address(url: str) -> Column:
    """A link without what differs between copies: scheme, www, tracking, anchor and the host's case."""
    bare = F.regexp_replace(
        url, r"(?i)^(https?://)?(www\.)?|#(?![/!]).*|(?<=[?&])(utm_\w+|\w*clid)=[^&#]*&?", ""
    )
    host, rest = (F.regexp_extract(bare, r"(?s)^([^/?]*)(.*)", group) for group in (1, 2))
    return F.concat(F.lower(host), F.regexp_replace(rest, r"/?[?&]?$|/(?=\?)", ""))
