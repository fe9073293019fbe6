"""Stories and tracks as vectors of words: how far apart a user's are, and which topics they have."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F
from scipy.sparse import csr_matrix

from serendip.config.content.ratings import ReceptivenessSettings
from serendip.sylar.products import products
from serendip.sylar.ratings.blocks import BLOCK_ROWS, by_block
from serendip.sylar.synthesis.frames import drawn
from serendip.sylar.terms import as_matrix, learn_terms, term_vectors, tf_idf
from serendip.warehouse.pieces import Keep, drained

TOPIC_WEIGHTS = np.array([0.5, 0.3, 0.2])


class Items(NamedTuple):
    """Stories or tracks. `vectors` has `key`, which names them in a history, and their terms and weights."""

    kind: str
    key: str
    vectors: DataFrame
    terms: DataFrame


def stories(document_terms: DataFrame, terms: DataFrame) -> Items:
    return Items("story", "doc_id", document_terms.where(F.size("terms") > 0), terms)


def tagged(tracks: DataFrame, keep: Keep) -> Items:
    texts = tracks.select(F.col("track_id").alias("id"), F.col("tags").alias("text")).dropna()
    terms = learn_terms(texts)
    vectors = term_vectors(texts, terms).where(F.size("terms") > 0).withColumnRenamed("id", "track_id")
    return Items("track", "track_id", keep(vectors), tracks.sparkSession.createDataFrame(terms))


def spread(history: DataFrame, items: Items, settings: ReceptivenessSettings, keep: Keep) -> DataFrame:
    """`value` is 1 less the mean cosine of two different items of a user, each weighted by ln(1 + plays).

    `evidence` is the number of items: the most played, and at least two.
    """
    key = items.key
    most = Window.partitionBy("user_id").orderBy(F.desc("plays"), *drawn(settings.seed, "user_id", key))
    played = history.join(items.vectors, key, "semi").groupBy("user_id", key)
    ranked = played.agg(F.sum("plays").alias("plays")).withColumn("rank", F.row_number().over(most))
    heard = keep(ranked.where(F.col("rank") <= settings.user_items).drop("rank"))
    rows = heard.withColumn("block", F.pmod(F.xxhash64("user_id"), F.lit(heard.count() // BLOCK_ROWS + 1)))
    vectors = rows.select("block", key).distinct().join(items.vectors, key)
    return by_block(rows, vectors, partial(_spreads, key), "user_id string, value double, evidence bigint")


def topics_of(items: Items, topics: pa.Array) -> DataFrame:
    """`topic` and `weight` for the three of `topics` whose words are closest to an item's, if any are."""
    terms = items.terms.toArrow().sort_by("term")
    closest = partial(_closest, items.key, topics, tf_idf(topics, terms))
    return items.vectors.mapInArrow(closest, f"{items.key} string, topic string, weight double")


def _spreads(key: str, rows: pa.Table, vectors: pa.Table) -> pa.Table:
    vectors = vectors.sort_by(key)
    users = rows["user_id"].combine_chunks().dictionary_encode()
    cells = np.asarray(users.indices), np.asarray(pc.index_in(rows[key], vectors[key]))
    weights = csr_matrix((np.log1p(rows["plays"].to_numpy()), cells))
    counts = weights.getnnz(axis=1)
    several = np.flatnonzero(counts > 1)
    total, own = (np.asarray(part.sum(axis=1)).ravel()[several] for part in (weights, weights.power(2)))
    cosine = (products(as_matrix(vectors), weights, several, weights, several) - own) / (total**2 - own)
    value, evidence = (1 - cosine).clip(0, 1).round(5), counts[several].astype(np.int64)
    return pa.table({"user_id": users.dictionary.take(several), "value": value, "evidence": evidence})


def _closest(
    key: str, topics: pa.Array, words: csr_matrix, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    for batch in drained(batches):
        cosines = (as_matrix(batch)[:, : words.shape[1]] @ words.T).tocoo()
        order = np.lexsort((cosines.col, -cosines.data, cosines.row))
        item, topic = cosines.row[order], cosines.col[order]
        rank = np.arange(len(item)) - np.searchsorted(item, item)
        top = rank < len(TOPIC_WEIGHTS)
        yield pa.record_batch(
            {
                key: batch[key].take(item[top]),
                "topic": topics.take(topic[top]),
                "weight": TOPIC_WEIGHTS[rank[top]],
            }
        )
