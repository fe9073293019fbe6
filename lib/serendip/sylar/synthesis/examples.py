"""The judgements that a synthesis model learns from."""

from typing import NamedTuple

import numpy as np


class Examples(NamedTuple):
    """One side of the pairs. For each text: its `topics`, its tracks' mean `music`, and their `counts`.

    Both models give the same for these means as for the pairs one by one.
    """

    topics: np.ndarray
    music: np.ndarray
    counts: np.ndarray

    @property
    def mean(self) -> np.ndarray:
        return np.average(self.music, axis=0, weights=self.counts)

    def where(self, chosen: np.ndarray) -> "Examples":
        return Examples(self.topics[chosen], self.music[chosen], self.counts[chosen])

    def explained_music(self, directions: int) -> np.ndarray:
        """The music along only the `directions` in which it varies most with the topics."""
        deviations = self.music - self.mean
        covariance = self.topics.T @ (deviations * self.counts[:, None])
        # Mixtures sum to 1, so they vary in one direction fewer than there are topics.
        axes = np.linalg.svd(covariance, full_matrices=False)[2][: min(directions, len(covariance) - 1)]
        return self.mean + deviations @ axes.T @ axes


class Pairs(NamedTuple):
    """For each judgement: the number of its `text`, its track's `features`, and whether the track `suits`."""

    text: np.ndarray
    features: np.ndarray
    suits: np.ndarray

    def where(self, chosen: np.ndarray) -> "Pairs":
        return Pairs(self.text[chosen], self.features[chosen], self.suits[chosen])

    @property
    def two_sided(self) -> bool:
        return bool(self.suits.any() and not self.suits.all())

    def without_chance_gap(self) -> "Pairs":
        """Draws the two sides' mean features together by as much as chance would part them (James–Stein).

        Otherwise each side leans towards the very tracks that happened to be judged on it, for every text.
        """
        sides = (self.suits, ~self.suits)
        positive, negative = (self.features[side].mean(axis=0) for side in sides)
        chance = self.features.var(axis=0).sum() * sum(1 / side.sum() for side in sides)
        gap = np.square(positive - negative).sum()
        leaning = np.where(self.suits[:, None], positive, negative) - self.features.mean(axis=0)
        return self._replace(features=self.features - leaning * (chance / gap if gap > chance else 1))

    def by_text(self, topics: np.ndarray) -> Examples:
        texts, positions, counts = np.unique(self.text, return_inverse=True, return_counts=True)
        sums = np.zeros((len(texts), self.features.shape[1]))
        np.add.at(sums, positions, self.features)
        return Examples(topics[texts], sums / counts[:, None], counts)
