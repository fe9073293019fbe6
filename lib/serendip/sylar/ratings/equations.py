"""Eq. 6.2 to 6.5. Their weights are dot products, so each sum over ratings is one product with a `Sum`."""

from typing import NamedTuple

import numpy as np

from serendip.sylar.ratings.sums import Sum

# What is left of a sum of zeros after a subtraction.
_ROUNDING = 1e-7


class Ratings(NamedTuple):
    """Rated stories' vectors, summed as they are and times their ratings."""

    plain: Sum
    rated: Sum

    def mean(self) -> np.ndarray:
        return ratio(self.rated.total, self.plain.total)


class Identity:
    """The direction of a sum of vectors, to which cosines are taken."""

    def __init__(self, centroid: Sum) -> None:
        self._centroid = centroid
        self._length = centroid.length()

    def cosine(self) -> np.ndarray:
        """Of each question's story. NaN where the story or the identity has no words."""
        return ratio(self._centroid.dot_story(), self._length * np.sqrt(self._centroid.stories.squares))

    def cosines(self, stories: Sum) -> np.ndarray:
        """Σ weight × cosine, which is 0 where there is no identity."""
        return np.nan_to_num(ratio(self._centroid.dot(stories), self._length))


def cbf(ratings: Ratings) -> np.ndarray:
    """Eq. 6.3: Σ r_j w_ij / Σ w_ij."""
    return _weighted_mean(ratings.rated.dot_story(), ratings.plain.dot_story(), ratings)


def pi_cbf(ratings: Ratings, identity: Identity) -> np.ndarray:
    """Σ r_j (w_ij + w_jL) / Σ (w_ij + w_jL): Eq. 6.4 for a user's ratings, and Eq. 6.5 for a place's."""
    rated, plain = (part.dot_story() + identity.cosines(part) for part in (ratings.rated, ratings.plain))
    return _weighted_mean(rated, plain, ratings)


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.full(len(above), np.nan), where=below > _ROUNDING)


def _weighted_mean(rated: np.ndarray, plain: np.ndarray, ratings: Ratings) -> np.ndarray:
    """The plain mean stands in where no rating has any weight."""
    weighted = ratio(rated, plain)
    return np.where(np.isnan(weighted), ratings.mean(), weighted).clip(0, 1)
