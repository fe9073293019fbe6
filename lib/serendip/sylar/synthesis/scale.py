"""Puts features of any unit and spread on one scale, so that their Euclidean distance means something."""

from typing import NamedTuple

import numpy as np

_QUANTILES = 1000
# Ranks from 0 to 1 have the variance 1/12.
_SPREAD = np.sqrt(12)
LIMIT = _SPREAD / 2


class Scale(NamedTuple):
    """A value stands for its rank among the judged tracks, whose `quantiles` have a row for each feature."""

    quantiles: np.ndarray

    @classmethod
    def of(cls, features: np.ndarray) -> "Scale":
        return cls(np.quantile(features, np.linspace(0, 1, _QUANTILES), axis=0).T.copy())

    @property
    def varies(self) -> np.ndarray:
        return self.quantiles[:, 0] < self.quantiles[:, -1]

    def standard(self, features: np.ndarray) -> np.ndarray:
        """Ranks with mean 0 and variance 1, within ±`LIMIT`. A feature that never varied is always 0."""
        ranks = [
            np.searchsorted(known, values, "left") + np.searchsorted(known, values, "right")
            for known, values in zip(self.quantiles, features.T, strict=True)
        ]
        return (np.column_stack(ranks) / self.quantiles.shape[1] - 1) * LIMIT * self.varies

    def distances(self, squared: np.ndarray) -> np.ndarray:
        """Turns sums of squared standard differences, in place, into distances from 0 to 1."""
        squared /= _SPREAD**2 * max(np.count_nonzero(self.varies), 1)
        return np.sqrt(np.maximum(squared, 0, out=squared), out=squared)
