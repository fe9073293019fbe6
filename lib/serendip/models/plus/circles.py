"""How alike a user's habits are to those of a place's visitors, even where they share no place."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from serendip.models.region import Region

_FACTORS = 12
_ITERATIONS = 4


class Circles(NamedTuple):
    """A unit vector of habits for each user, and for each POI about the mean of its visitors'."""

    users: np.ndarray
    pois: np.ndarray

    def likeness(self, users: np.ndarray, pois: np.ndarray) -> np.ndarray:
        return (self.pois.take(pois, axis=0) @ self.users[users, :, None])[..., 0]


def circles_of(counts: csr_array, region: Region) -> Circles:
    """From the leading singular vectors of `counts`, which has a row for each user."""
    habits = counts.sqrt().astype(float)
    habits.data *= np.bincount(habits.indices)[habits.indices] ** -0.125
    habits.data /= np.repeat(np.sqrt(habits.power(2).sum(axis=1)), np.diff(habits.indptr))
    vectors = np.random.default_rng(0).standard_normal((habits.shape[0], _FACTORS))
    for _ in range(_ITERATIONS):
        vectors = _orthonormal(habits @ (habits.T @ vectors))
    vectors -= vectors.mean(axis=0)
    vectors = (vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6)).astype(np.float32)
    sums = (region.matrix > 0).T @ vectors
    return Circles(vectors, (sums / (region.visitors[:, None] + 2)).astype(np.float32))


def _orthonormal(vectors: np.ndarray) -> np.ndarray:
    """A basis of the columns' span. Unlike QR it makes up no direction where the habits have too few."""
    lengths, axes = np.linalg.eigh(np.einsum("ui,uj->ij", vectors, vectors))
    real = lengths > 1e-12 * lengths[-1]
    return vectors @ (axes[:, real] / np.sqrt(lengths[real]))
