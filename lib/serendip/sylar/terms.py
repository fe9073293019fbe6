"""Texts as TF-IDF vectors of their stemmed words."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from scipy.sparse import csr_matrix

from serendip.sylar.extra import require
from serendip.warehouse.content.identity import DOCUMENT_TERMS, TERMS
from serendip.warehouse.pieces import drained
from serendip.warehouse.table import Table

MAX_TERMS = 100_000

_VECTORS = Table(DOCUMENT_TERMS.schema.replace("doc_id", "id"), "")
_USES = Table("stem string, word string, texts bigint, uses bigint", "")
_WORD, _ADDRESS = r"\pL[\pL\pM]{1,39}", r"^\W*(https?:|www\.)|\w@\w"
_CONTRACTED = ("ll", "ve", "don", "didn", "doesn", "isn", "wasn", "aren", "weren", "wouldn", "couldn")


class Words(NamedTuple):
    """How often each text has each of `spellings`, whose `stems` may repeat."""

    counts: csr_matrix
    spellings: pa.Array
    stems: pa.Array


def words_of(texts: pa.Array) -> Words:
    """Runs of letters in lower case, less English stop words and web addresses."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
    from Stemmer import Stemmer

    # Texts are only cut at spaces. The slower patterns see each distinct piece once.
    pieces, in_texts = _counted(pc.utf8_split_whitespace(pc.utf8_lower(texts.fill_null(""))))
    plain = pc.if_else(pc.match_substring_regex(pieces, _ADDRESS), "", pieces)
    spellings, in_pieces = _counted(pc.split_pattern_regex(plain, r"[^\pL\pM]+"))
    is_word = pc.match_substring_regex(spellings, f"^{_WORD}$")
    stop_words = pa.array([*ENGLISH_STOP_WORDS, *_CONTRACTED])
    kept = np.flatnonzero(pc.and_not(is_word, pc.is_in(spellings, stop_words)))
    spellings = spellings.take(kept)
    stems = pa.array(Stemmer("english", 0).stemWords(spellings.to_pylist()), pa.string())
    return Words(in_texts @ in_pieces[:, kept], spellings, stems)


def learn_terms(texts: DataFrame) -> pa.Table:
    """Rows of `terms` for the commonest stems of a column `text`. The idf is ln((1 + n) / (1 + df)) + 1."""
    require("sklearn", "scikit-learn")
    require("Stemmer", "PyStemmer")
    spelt = texts.select("text").mapInArrow(_uses, _USES.schema).groupBy("stem", "word")
    found = (
        spelt.agg(F.sum("texts").alias("texts"), F.sum("uses").alias("uses"))
        .groupBy("stem")
        .agg(F.min(F.struct(-F.col("uses"), "word"))["word"].alias("word"), F.sum("texts").alias("texts"))
        .orderBy(F.desc("texts"), "stem")
        .limit(MAX_TERMS)
        .toArrow()
        .sort_by("stem")
    )
    idf = np.log((1 + texts.count()) / (1 + found["texts"].to_numpy())) + 1
    return pa.table([np.arange(len(found)), found["stem"], found["word"], idf], TERMS.columns).cast(
        TERMS.arrow
    )


def term_vectors(texts: DataFrame, terms: pa.Table) -> DataFrame:
    """`id`, `terms` and `weights` for rows with `id` and `text`. A text without a known word has no terms."""
    return texts.select("id", "text").mapInArrow(partial(_vectors, terms.sort_by("term")), _VECTORS.schema)


def tf_idf(texts: pa.Array, terms: pa.Table) -> csr_matrix:
    """Texts × terms: (1 + ln count) × idf, in rows of length 1. `terms` are in the order of their numbers."""
    from sklearn.feature_extraction.text import TfidfTransformer

    words = words_of(texts)
    counts = words.counts @ _merging(pc.index_in(words.stems, terms["stem"]), len(terms))
    if not counts.nnz:
        return counts
    weighting = TfidfTransformer(sublinear_tf=True)
    weighting.idf_ = terms["idf"].to_numpy()
    return weighting.transform(counts).sorted_indices()


def as_matrix(vectors: pa.Table | pa.RecordBatch) -> csr_matrix:
    """The columns `terms` and `weights` as rows of a matrix. A null is a row of zeros."""
    ends = np.cumsum(np.asarray(pc.list_value_length(vectors["terms"]).fill_null(0)))
    weights, terms = (np.asarray(pc.list_flatten(vectors[name])) for name in ("weights", "terms"))
    return csr_matrix((weights.astype(float), terms, np.r_[0, ends]), (len(vectors), MAX_TERMS))


def as_columns(matrix: csr_matrix) -> dict[str, pa.Array]:
    """The reverse of `as_matrix`."""
    offsets = pa.array(matrix.indptr, pa.int32())
    return {
        "terms": pa.ListArray.from_arrays(offsets, matrix.indices.astype(np.int32)),
        "weights": pa.ListArray.from_arrays(offsets, matrix.data.astype(np.float32)),
    }


def _counted(lists: pa.Array) -> tuple[pa.Array, csr_matrix]:
    """The distinct items, and how often each list has each."""
    items = pc.list_flatten(lists).dictionary_encode()
    cells = np.asarray(pc.list_parent_indices(lists)), np.asarray(items.indices)
    return items.dictionary, csr_matrix((np.ones(len(items)), cells), (len(lists), len(items.dictionary)))


def _merging(targets: pa.Array, width: int) -> csr_matrix:
    """The matrix that adds each column to its target, or drops it where that is null."""
    known = np.flatnonzero(targets.is_valid())
    return csr_matrix((np.ones(len(known)), (known, np.asarray(targets.drop_null()))), (len(targets), width))


def _uses(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """A stem's texts are counted once, in the row of its first spelling."""
    for batch in drained(batches):
        words = words_of(batch["text"])
        stems = words.stems.dictionary_encode()
        texts = np.zeros(len(stems), np.int64)
        first = np.unique(np.asarray(stems.indices), return_index=True)[1]
        texts[first] = (words.counts @ _merging(stems.indices, len(first))).getnnz(axis=0)
        uses = np.asarray(words.counts.sum(axis=0), np.int64).ravel()
        yield pa.record_batch([words.stems, words.spellings, texts, uses], _USES.columns).cast(_USES.arrow)


def _vectors(terms: pa.Table, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in drained(batches):
        yield pa.record_batch({"id": batch["id"], **as_columns(tf_idf(batch["text"], terms))})
