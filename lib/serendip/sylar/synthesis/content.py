"""The content-based model (section 4.3.2): the music of the most similar texts."""

from math import ceil
from typing import NamedTuple

import numpy as np

from serendip.config.content.music import SynthesisSettings
from serendip.sylar.synthesis.examples import Examples

_TEXTS_AT_ONCE = 256


class ContentModel(NamedTuple):
    """`directions` are the known texts' topics at unit length."""

    directions: np.ndarray
    music: np.ndarray
    counts: np.ndarray
    neighbours: np.ndarray

    @classmethod
    def learn(cls, examples: Examples, settings: SynthesisSettings) -> "ContentModel":
        # With most texts as its neighbours, every text would get the same music.
        neighbours = np.array(min(settings.neighbours, ceil(len(examples.topics) / 3)))
        music = examples.explained_music(settings.music_directions)
        return cls(_unit(examples.topics), music, examples.counts, neighbours)

    def music_for(self, topics: np.ndarray) -> np.ndarray:
        """Eq. 4.1, with the cosine as the weight. Texts that tie for the last place all count."""
        parts = np.array_split(_unit(topics), len(topics) // _TEXTS_AT_ONCE + 1)
        return np.vstack([self._weighted_mean(part) for part in parts])

    def _weighted_mean(self, directions: np.ndarray) -> np.ndarray:
        cosines, last = (directions @ self.directions.T).round(12), -int(self.neighbours)
        weights = cosines * (cosines >= np.partition(cosines, last)[:, [last]]) * self.counts
        return weights @ self.music / weights.sum(axis=1, keepdims=True)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
