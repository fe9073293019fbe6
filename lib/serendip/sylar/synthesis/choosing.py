"""The nearest tracks of each verdict for some texts, by sound or by tags. Nothing here needs Spark."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_matrix

from serendip.config.content.music import SynthesisSettings
from serendip.sylar.synthesis.model import Synthesis
from serendip.sylar.synthesis.verdicts import MATCHED, NO_TRACK, VERDICTS, nearest_tracks
from serendip.sylar.synthesis.words import vocabulary_of, word_counts

_DISTANCES_AT_ONCE = 2**21
_SOUND_REASONS = (
    "sounds like the music that suits texts on",
    "neither clearly suits nor jars with texts on",
    "sounds like the music that does not suit texts on",
)
_SHARED_WORDS = 3


class Choices(NamedTuple):
    """For each chosen track: the numbers of the text, the track and the verdict, and the distance."""

    text: np.ndarray
    track: np.ndarray
    verdict: np.ndarray
    distance: np.ndarray

    def table(self, ids: pa.Array, tracks: pa.Table, reasons: list[str]) -> pa.Table:
        return pa.table(
            {
                "id": ids.take(self.text),
                "verdict": pa.array(VERDICTS).take(self.verdict),
                "track_id": tracks["track_id"].take(self.track),
                "distance": self.distance,
                "reason": pa.array(reasons, pa.string()),
            }
        )


class BySound(NamedTuple):
    """Algorithm 4.6 on a learned model. `tracks` have their features as a `vector`."""

    synthesis: Synthesis
    settings: SynthesisSettings

    @property
    def name(self) -> str:
        return self.settings.model

    def choose(self, texts: pa.Table, tracks: pa.Table) -> Iterator[pa.Table]:
        """A text without one known word gets nothing."""
        topics, scale = self.synthesis.topics, self.synthesis.scale
        counts = word_counts(texts["text"].to_pylist(), topics.vocabulary)
        if not len(known := np.flatnonzero(counts.getnnz(axis=1))):
            return
        mixtures = topics.mixtures(counts[known])
        sides, sounds = (
            self.synthesis.music_for(self.name, mixtures),
            scale.standard(matrix(tracks["vector"])),
        )
        # |a − b|² = |a|² − 2ab + |b|², as one matrix product.
        sounds = np.column_stack([sounds, np.ones(len(sounds)), np.square(sounds).sum(axis=1)])
        sides = [
            np.column_stack([-2 * side, np.square(side).sum(axis=1), np.ones(len(side))]) for side in sides
        ]

        def distances(part: slice) -> list[np.ndarray]:
            return [scale.distances(side[part] @ sounds.T) for side in sides]

        labels, leading = topics.labels(), mixtures.argmax(axis=1)
        for found in _choices(
            len(known), len(tracks), distances, self.settings.threshold, self.settings.top_n
        ):
            reasons = [
                f"{_SOUND_REASONS[verdict]} {labels[topic]}"
                for verdict, topic in zip(found.verdict.tolist(), leading[found.text].tolist(), strict=True)
            ]
            yield found.table(texts["id"].take(known), tracks, reasons)


class ByTags(NamedTuple):
    """Section 4.2: the TF-IDF cosine of a text and a track's `words`. There is no negative side."""

    vocabulary: np.ndarray
    idf: np.ndarray
    settings: SynthesisSettings
    name: str = "tags"

    @classmethod
    def learn(cls, texts: Sequence[str], track_words: Sequence[str], settings: SynthesisSettings) -> "ByTags":
        """The words are the tracks'. One that is common among tracks or among texts weighs little."""
        vocabulary = vocabulary_of(track_words, min_texts=1, noun="tracks")
        rarities = [
            np.log((len(corpus) + 2) / (word_counts(corpus, vocabulary).getnnz(axis=0) + 1))
            for corpus in (texts, track_words)
        ]
        return cls(vocabulary, np.sqrt(rarities[0] * rarities[1]), settings)

    def choose(self, texts: pa.Table, tracks: pa.Table) -> Iterator[pa.Table]:
        told, tagged = self._vectors(texts["text"]), self._vectors(tracks["words"])
        by_word = tagged.T.tocsr()

        def distances(part: slice) -> list[np.ndarray]:
            apart = np.maximum(1 - (told[part] @ by_word).toarray(), 0)
            return [apart, np.full_like(apart, np.inf)]

        threshold = 1 - self.settings.min_tag_similarity
        for found in _choices(len(texts), len(tracks), distances, threshold, self.settings.top_n):
            shared = told[found.text].multiply(tagged[found.track]).tocsr()
            reasons = [self._reason(shared, row, verdict) for row, verdict in enumerate(found.verdict)]
            yield found.table(texts["id"], tracks, reasons)

    def _vectors(self, texts: pa.ChunkedArray) -> csr_matrix:
        from sklearn.preprocessing import normalize

        counts = word_counts(texts.to_pylist(), self.vocabulary)
        counts.data = (1 + np.log(counts.data)) * self.idf[counts.indices]
        return normalize(counts)

    def _reason(self, shared: csr_matrix, row: int, verdict: int) -> str:
        if verdict != MATCHED:
            return "chosen by tags, which have little or nothing in common with the text"
        cells = slice(shared.indptr[row], shared.indptr[row + 1])
        words = shared.indices[cells][np.lexsort((shared.indices[cells], -shared.data[cells]))]
        return (
            f"chosen by tags, which share with the text: {', '.join(self.vocabulary[words[:_SHARED_WORDS]])}"
        )


def matrix(vectors: pa.ChunkedArray) -> np.ndarray:
    return vectors.combine_chunks().flatten().to_numpy().reshape(len(vectors), -1)


def _choices(
    texts: int, tracks: int, distances: Callable[[slice], list[np.ndarray]], threshold: float, top_n: int
) -> Iterator[Choices]:
    """A few texts at a time, so that memory holds only a sliver of texts × tracks."""
    step = max(_DISTANCES_AT_ONCE // max(tracks, 100 * top_n), 1)
    for start in range(0, texts, step):
        positive, negative = distances(slice(start, start + step))
        chosen, apart = nearest_tracks(positive, negative, threshold, top_n)
        filled = chosen != NO_TRACK
        text, verdict, _ = np.nonzero(filled)
        yield Choices(start + text, chosen[filled], verdict, apart[filled])
