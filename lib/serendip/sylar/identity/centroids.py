"""Section 6.5.3.1: the mean TF-IDF vector of each cluster, and each member's cosine to it."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T
from scipy.sparse import csr_matrix, diags

from serendip.sylar.terms import as_matrix
from serendip.warehouse.pieces import drained

# Of two texts, each is as unlike the other.
MIN_TEXTS = 3
# Multiples of this add up without rounding, and so to the same sum in any order.
_STEP = 2.0**-24
_SUMS = "number int, texts bigint, terms array<int>, weights array<double>"


class Centroids(NamedTuple):
    """Row i is of the identity i: the largest `sums` of its different texts' weights, and their number."""

    sums: csr_matrix
    texts: np.ndarray

    @property
    def means(self) -> csr_matrix:
        return (diags(1 / np.maximum(self.texts, 1)) @ self.sums).sorted_indices()


def centroids_of(members: DataFrame, identities: int, most_terms: int) -> Centroids:
    """`members` has identity_id, text_id, terms and weights. Copies of a text count once in an identity."""
    texts = members.where(F.size("terms") > 0).dropDuplicates(["identity_id", "text_id"])
    number, one = F.col("identity_id").cast("int").alias("number"), F.lit(1).alias("texts")
    # Each batch is summed where it is, so the largest identity is no one task's burden.
    parts = texts.select(number, one, "terms", "weights").mapInArrow(_partial_sums, _SUMS)
    rows = parts.repartition("number").mapInArrow(partial(_whole_sums, most_terms), _SUMS).toArrow()
    return _summed(rows, np.asarray(rows["number"]), identities + 1)


def with_similarity(members: DataFrame, centroids: Centroids) -> DataFrame:
    """Puts `similarity` in place of `terms` and `weights`."""
    schema = T.StructType(
        [*members.drop("terms", "weights").schema, T.StructField("similarity", T.DoubleType())]
    )
    return members.mapInArrow(partial(_compared, centroids), schema)


def similarities(vectors: csr_matrix, numbers: np.ndarray, centroids: Centroids) -> np.ndarray:
    """Each member's cosine to its centroid, less its own share of that. NaN where nothing can be said.

    With its share left in, a text would seem the more typical the fewer others there are.
    """
    rows, own = np.repeat(np.arange(len(numbers)), np.diff(vectors.indptr)), _stepped(vectors).data
    if not len(rows):
        return np.full(len(numbers), np.nan)
    whole = np.asarray(centroids.sums[numbers[rows], vectors.indices]).ravel()
    others = np.maximum(whole - own, 0)
    total = partial(np.bincount, rows, minlength=len(numbers))
    squares = np.asarray(centroids.sums.power(2).sum(axis=1)).ravel()[numbers] - total(whole**2 - others**2)
    cosines = total(own * others) / np.sqrt(np.maximum(squares, _STEP))
    is_known = (centroids.texts[numbers] >= MIN_TEXTS) & (vectors.getnnz(axis=1) > 0)
    return np.where(is_known, np.minimum(cosines, 1).round(6), np.nan)


def top_terms(centroids: Centroids, words: pa.ChunkedArray, count: int) -> list[str]:
    """For each row, the words with the highest w ln(1 + w / W): w is the mean weight here, and W overall."""
    scores, spellings = centroids.means, np.asarray(words)
    overall = np.asarray(centroids.sums.sum(axis=0)).ravel() / max(centroids.texts.sum(), 1)
    scores.data *= np.log1p(scores.data / overall[scores.indices])
    # Scraps such as the "th" of "13th" come last.
    scores.data[np.asarray(pc.utf8_length(words))[scores.indices] <= 2] -= 100
    return [", ".join(spellings[scores.indices[cells]]) for cells in _largest(scores, count)]


def _largest(matrix: csr_matrix, count: int) -> Iterator[np.ndarray]:
    """For each row, where in `data` its largest values are. Of equals, the first comes first."""
    for start, end in pairwise(matrix.indptr):
        yield start + np.argsort(-matrix.data[start:end], kind="stable")[:count]


def _stepped(vectors: csr_matrix) -> csr_matrix:
    return csr_matrix((np.rint(vectors.data / _STEP) * _STEP, vectors.indices, vectors.indptr), vectors.shape)


def _summed(rows: pa.Table | pa.RecordBatch, groups: np.ndarray, size: int) -> Centroids:
    adding = csr_matrix((np.ones(len(rows)), (groups, np.arange(len(rows)))), (size, len(rows)))
    sums = adding @ _stepped(as_matrix(rows))
    sums.sort_indices()
    return Centroids(sums, (adding @ np.asarray(rows["texts"])).astype(np.int64))


def _by_identity(rows: pa.Table | pa.RecordBatch, most_terms: int | None = None) -> pa.RecordBatch:
    numbers, groups = np.unique(np.asarray(rows["number"]), return_inverse=True)
    sums, texts = _summed(rows, groups, len(numbers))
    if most_terms:
        is_kept = np.zeros(sums.nnz, bool)
        is_kept[np.concatenate(list(_largest(sums, most_terms)))] = True
        sums.data *= is_kept
        sums.eliminate_zeros()
    lists = partial(pa.ListArray.from_arrays, pa.array(sums.indptr, pa.int32()))
    terms, weights = lists(sums.indices.astype(np.int32)), lists(sums.data)
    return pa.record_batch({"number": numbers, "texts": texts, "terms": terms, "weights": weights})


def _partial_sums(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    return map(_by_identity, drained(batches))


def _whole_sums(most_terms: int, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    if parts := list(filter(len, batches)):
        yield _by_identity(pa.Table.from_batches(parts), most_terms)


def _compared(centroids: Centroids, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in drained(batches):
        cosines = similarities(as_matrix(batch), np.asarray(batch["identity_id"].cast(pa.int32())), centroids)
        similarity = pa.array(cosines, from_pandas=True)
        yield batch.drop_columns(["terms", "weights"]).append_column("similarity", similarity)
