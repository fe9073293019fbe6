"""Weighted sums of stories' vectors, from which leaving one story out is a subtraction."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix, identity

from serendip.sylar.products import products


@dataclass(frozen=True)
class Stories:
    """The story of each question, as a row of `vectors`."""

    vectors: csr_matrix
    rows: np.ndarray

    @cached_property
    def squares(self) -> np.ndarray:
        return np.asarray(self.vectors.power(2).sum(axis=1)).ravel()[self.rows]


@dataclass(frozen=True)
class Sum:
    """For each question, the vectors summed by its group's row of `weights`, less `held` times its story."""

    stories: Stories
    weights: csr_matrix
    groups: np.ndarray
    held: np.ndarray

    @property
    def total(self) -> np.ndarray:
        return np.asarray(self.weights.sum(axis=1)).ravel()[self.groups] - self.held

    def dot_story(self) -> np.ndarray:
        return self._whole_dot_story - self.held * self.stories.squares

    def dot(self, other: "Sum") -> np.ndarray:
        whole = products(self.stories.vectors, self.weights, self.groups, other.weights, other.groups)
        if not (self.held.any() or other.held.any()):
            return whole
        return whole - other.held * self._whole_dot_story - self.held * other.dot_story()

    def length(self) -> np.ndarray:
        return np.sqrt(np.maximum(self.dot(self), 0))

    @cached_property
    def _whole_dot_story(self) -> np.ndarray:
        vectors = self.stories.vectors
        alone = identity(vectors.shape[0], format="csr")
        return products(vectors, self.weights, self.groups, alone, self.stories.rows)
