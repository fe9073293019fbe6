"""Adds the content score and keeps each user's best stories, for a block of users at a time."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from scipy.sparse import csr_matrix, identity

from serendip.sylar.feed.categories import CATEGORIES
from serendip.sylar.products import products
from serendip.sylar.terms import as_matrix
from serendip.warehouse.content.feed import FEED

# A block holds about this many terms of its users' posts. A row weighs as much as `_ROW` terms.
_BLOCK_TERMS = 5_000_000
_ROW = 10
_LEAST_BLOCKS = 8
_FAMILIAR, _UNFAMILIAR = "Has words in common with what you post and like.", "A friend's post."


def ranked(
    listed: DataFrame, activity: DataFrame, posts: DataFrame, friends: DataFrame, top_n: int
) -> DataFrame:
    """Rows of `feed`, from what the categories have `listed`, less the stories in a user's `activity`.

    `posts` have `terms` and `weights`. A post goes to a block once, however many of its users are offered it.
    """
    block = _block(activity, posts, friends)
    authors = friends.select(block, F.col("friend_id").alias("author_id")).distinct()
    wanted = authors.join(posts.where("recent"), "author_id").select("block", "post_id")
    wanted = wanted.union(activity.select(block, "post_id")).distinct()
    described = wanted.join(posts, "post_id").select(
        "block", "post_id", "author_id", "story", F.unix_micros("timestamp").alias("time"), "terms", "weights"
    )
    rows = listed.unionByName(activity, allowMissingColumns=True).select(block, "*")
    blocks = rows.groupBy("block").cogroup(described.groupBy("block"))
    return blocks.applyInArrow(partial(feeds, top_n), FEED.schema)


def feeds(top_n: int, rows: pa.Table, posts: pa.Table) -> pa.Table:
    """The feeds of one block. `rows` without a category are what its users took part in."""
    # Numbering posts from the newest settles ties, and fixes the order in which a centroid is summed.
    posts = posts.sort_by([("time", "descending"), ("post_id", "ascending")])
    rows = rows.append_column("post", pc.index_in(rows["post_id"], posts["post_id"]))
    rows = rows.filter(rows["post"].is_valid())
    if not (is_offer := np.asarray(rows["category"].is_valid())).any():
        return FEED.arrow.empty_table()
    user = rows["user_id"].combine_chunks().dictionary_encode().indices.to_numpy().astype(np.int64)
    post = rows["post"].to_numpy()
    story = user * len(posts) + np.unique(posts["story"], return_inverse=True)[1][post]
    new = np.flatnonzero(~np.isin(story, story[~is_offer]))
    active = np.asarray(rows["active"].fill_null(False))
    doings = csr_matrix((np.ones(active.sum()), (user[active], post[active])), (user.max() + 1, len(posts)))
    content = _cosines(doings, as_matrix(posts), user[new], post[new])
    offers = rows.take(new).append_column("content_score", pa.array(content))
    offers = offers.append_column("score", pc.add(offers["category_score"], content))
    best, rank = _best(offers, user[new], story[new], top_n)
    return _described(offers.take(best), rank, posts)


def _cosines(doings: csr_matrix, vectors: csr_matrix, users: np.ndarray, posts: np.ndarray) -> np.ndarray:
    """The content score of 6.6.3.5: each post's cosine to the centroid of its user's `doings`."""
    everyone = np.arange(doings.shape[0])
    lengths = np.sqrt(products(vectors, doings, everyone, doings, everyone))
    dots = products(vectors, doings, users, identity(vectors.shape[0], format="csr"), posts)
    return np.divide(dots, lengths[users], out=dots, where=dots > 0).clip(max=1)


def _block(activity: DataFrame, posts: DataFrame, friends: DataFrame) -> Column:
    sized = posts.withColumn("size", F.coalesce(F.array_size("terms"), F.lit(0)) + _ROW)
    authors = (
        sized.where("recent").groupBy(F.col("author_id").alias("friend_id")).agg(F.sum("size").alias("size"))
    )
    sizes = (
        friends.join(authors, "friend_id")
        .select("size")
        .union(activity.join(sized, "post_id").select("size"))
    )
    total = sizes.agg(F.sum("size")).collect()[0][0] or 0
    return F.pmod(F.xxhash64("user_id"), F.lit(max(_LEAST_BLOCKS, total // _BLOCK_TERMS))).alias("block")


def _best(offers: pa.Table, user: np.ndarray, story: np.ndarray, top_n: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows and ranks of each user's best stories, each by its best copy in its best category."""
    reason = offers["reason"].combine_chunks().fill_null("").dictionary_encode()
    wording = pc.rank(reason.dictionary).to_numpy()[reason.indices.to_numpy()]
    keys = (
        wording,
        offers["category"].to_numpy(),
        offers["post"].to_numpy(),
        -offers["score"].to_numpy(),
        user,
    )
    order = np.lexsort(keys)
    order = order[np.sort(np.unique(story[order], return_index=True)[1])]
    rank = np.arange(1, len(order) + 1) - np.searchsorted(user[order], user[order])
    return order[rank <= top_n], rank[rank <= top_n]


def _described(best: pa.Table, rank: np.ndarray, posts: pa.Table) -> pa.Table:
    general = pc.if_else(pc.greater(best["content_score"], 0), _FAMILIAR, _UNFAMILIAR)
    columns = dict(zip(best.column_names, best.columns, strict=True)) | {
        "rank": rank,
        "author_id": posts["author_id"].take(best["post"]),
        "category": pa.array(CATEGORIES).take(best["category"]),
        "reason": pc.coalesce(best["reason"], general),
    }
    return pa.table(columns).select(FEED.columns).cast(FEED.arrow)
