"""Learns on the driver, from samples of a bounded size."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from serendip.config.content.music import SynthesisSettings
from serendip.errors import InputError
from serendip.sylar.synthesis.choosing import ByTags, matrix
from serendip.sylar.synthesis.examples import Pairs
from serendip.sylar.synthesis.frames import drawn
from serendip.sylar.synthesis.model import Synthesis
from serendip.sylar.synthesis.topics import Topics
from serendip.sylar.synthesis.validation import cross_validate
from serendip.wording import counted

# Tracks' words are short, and a rare tag that the sample misses can match nothing.
_TRACKS_PER_TEXT = 10


class Learned(NamedTuple):
    synthesis: Synthesis
    metrics: pa.Table
    notes: list[str]


def learn_from_pairs(
    texts: DataFrame, vectors: DataFrame, names: list[str], pairs: DataFrame, settings: SynthesisSettings
) -> Learned:
    """Judged texts come first in the sample; the others only add to the topics."""
    usable, total, notes = _usable(pairs, texts, vectors)
    judged = usable.select(F.col("doc_id").alias("id"), F.lit(True).alias("judged")).distinct()
    order = [F.col("judged").isNull(), *drawn(settings.seed, "id")]
    sample = texts.join(judged, "id", "left").orderBy(order).limit(settings.sample_texts).toArrow()
    ids = pairs.sparkSession.createDataFrame(pa.table({"doc_id": sample["id"]}))
    rows = usable.join(F.broadcast(ids), "doc_id").orderBy(
        drawn(settings.seed, "doc_id", "track_id", "suits")
    )
    table = rows.select("doc_id", "vector", "suits").limit(settings.sample_pairs).toArrow()
    numbers = pc.index_in(table["doc_id"], sample["id"].combine_chunks()).to_numpy()
    examples = Pairs(numbers, matrix(table["vector"]), np.asarray(table["suits"]))
    if not examples.two_sided:
        raise InputError(
            f"In every pair that can be learned from, suits is {str(examples.suits[0]).lower()}. "
            "Each model has a positive and a negative side, so give pairs of both kinds."
        )
    if len(table) < total:
        notes.append(f"Learned from a sample of {len(table):,} of {counted(total, 'pair')}.")
    corpus = sample["text"].to_pylist()
    topics = Topics.learn(corpus, settings.topics, settings.seed)
    mixtures = topics.of(corpus[: numbers.max() + 1])
    synthesis = Synthesis.learn(names, topics, mixtures, examples, settings)
    metrics = cross_validate(synthesis, mixtures, examples, settings)
    if not len(metrics) and settings.folds > 1:
        notes.append("Too few documents have pairs of each kind for cross-validation.")
    return Learned(synthesis, metrics, notes)


def learn_tags(texts: DataFrame, words: DataFrame, settings: SynthesisSettings) -> ByTags:
    told = texts.orderBy(drawn(settings.seed, "id")).limit(settings.sample_texts)
    tagged = words.orderBy(drawn(settings.seed, "track_id")).limit(_TRACKS_PER_TEXT * settings.sample_texts)
    track_words = tagged.toArrow()["words"].to_pylist()
    if not any(track_words):
        raise InputError("No track has a title, artist, tags or description. Add some, or give --pairs.")
    return ByTags.learn(told.toArrow()["text"].to_pylist(), track_words, settings)


def _usable(pairs: DataFrame, texts: DataFrame, vectors: DataFrame) -> tuple[DataFrame, int, list[str]]:
    """The pairs of a known document and a track with features, their number, and a note on the others."""
    documents = texts.select(F.col("id").alias("doc_id"), F.lit(True).alias("known"))
    joined = pairs.join(documents, "doc_id", "left").join(vectors, "track_id", "left")
    fault = F.when(F.col("known").isNull(), F.format_string("the unknown document '%s'", "doc_id")).when(
        F.col("vector").isNull(), F.format_string("the track '%s', which has no features", "track_id")
    )
    total, strays, example = joined.agg(F.count("*"), F.count(fault), F.min(fault)).collect()[0]
    said = f"{strays:,} of {counted(total, 'pair')}"
    if 2 * strays > total or not total:
        raise InputError(
            f"{said} cannot be used, such as one with {example}. "
            "Give the pairs that belong to these documents and tracks."
        )
    notes = [f"Left out {said}, such as one with {example}."] if strays else []
    return joined.where(fault.isNull()), total - strays, notes
