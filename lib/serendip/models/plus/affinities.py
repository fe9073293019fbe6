"""Which categories go together, so that a user's categories tell of the ones that they have yet to try."""

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

_MAX_KINDS = 255
_MAX_USERS = 20_000
_RIDGE = 10
_FLOOR = 0.01


class Affinities:
    """A ridge regression of each category's weight with a user on the others' (Steck's EASE).

    All but the most visited categories count as one, and a large region is sampled, which bounds the work.
    """

    def __init__(self, counts: csr_array) -> None:
        """`counts` is by user and category."""
        commonest = np.argsort(-counts.sum(axis=0), kind="stable")
        self.groups = np.minimum(np.argsort(commonest), _MAX_KINDS)
        self.counts = counts @ csr_array((np.ones(len(commonest)), (np.sort(commonest), self.groups)))
        sample = self._profiles(np.arange(0, counts.shape[0], counts.shape[0] // _MAX_USERS + 1))
        self.means = sample.mean(axis=0)
        scatter = (sample.T @ sample).toarray() - sample.shape[0] * np.outer(self.means, self.means)
        # BLAS rounds differently with each number of threads.
        with threadpool_limits(1):
            precision = np.linalg.inv(scatter + _RIDGE * np.identity(len(scatter)))
            self.weights = np.identity(len(scatter)) - precision / np.diag(precision)
            self.intercepts = self.means - self.means @ self.weights

    def lifts(self, users: np.ndarray) -> np.ndarray:
        """By user and category, the weight that their other categories foretell, over the average user's."""
        foretold = np.maximum(self._profiles(users) @ self.weights + self.intercepts, 0)
        return ((foretold + _FLOOR) / (self.means + _FLOOR))[:, self.groups]

    def _profiles(self, users: np.ndarray) -> csr_array:
        profiles = self.counts[users]
        profiles.data = np.sqrt(profiles.data / np.repeat(profiles.sum(axis=1), np.diff(profiles.indptr)))
        return profiles
