"""Puts features of any unit and spread on one scale, so that their Euclidean distance means something."""

from typing import NamedTuple

import numpy as np

_QUANTILES = 1000
# Ranks from 0 to 1 have the variance 1/12.
_SPREAD = np.sqrt(12)
LIMIT = _SPREAD / 2
# Whitening all the way would blow up the directions in which tracks hardly differ, which are mostly noise.
_WHITENED = 0.5


class Scale(NamedTuple):
    """A value stands for its rank among the judged tracks, whose `quantiles` have a row for each feature.

    `whitening` then keeps what many features say alike from drowning what only a few say.
    """

    quantiles: np.ndarray
    whitening: np.ndarray

    @classmethod
    def of(cls, features: np.ndarray) -> "Scale":
        quantiles = np.quantile(features, np.linspace(0, 1, _QUANTILES), axis=0).T.copy()
        ranks = cls(quantiles, np.eye(len(quantiles))).standard(features)
        variances, axes = np.linalg.eigh(ranks.T @ ranks / len(ranks))
        gains = 1 / (_WHITENED * variances + 1 - _WHITENED)
        if variances.any():
            gains *= variances.sum() / (variances @ gains)
        return cls(quantiles, axes * np.sqrt(gains) @ axes.T)

    @property
    def varies(self) -> np.ndarray:
        return self.quantiles[:, 0] < self.quantiles[:, -1]

    def standard(self, features: np.ndarray) -> np.ndarray:
        """Whitened ranks, with mean 0 and on average variance 1. A feature that never varied is always 0."""
        ranks = [
            np.searchsorted(known, values, "left") + np.searchsorted(known, values, "right")
            for known, values in zip(self.quantiles, features.T, strict=True)
        ]
        return (np.column_stack(ranks) / self.quantiles.shape[1] - 1) * LIMIT * self.varies @ self.whitening

    def distances(self, squared: np.ndarray) -> np.ndarray:
        """Turns sums of squared standard differences, in place, into root mean square differences in rank."""
        squared /= _SPREAD**2 * max(np.count_nonzero(self.varies), 1)
        return np.sqrt(np.maximum(squared, 0, out=squared), out=squared)
