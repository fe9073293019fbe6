"""Dot products of weighted sums of vectors. No sum is stored, and leaving one vector out is a subtraction."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix, identity

from serendip.models.compiled import kernel

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray]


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


def products(
    vectors: csr_matrix, left: csr_matrix, lefts: np.ndarray, right: csr_matrix, rights: np.ndarray
) -> np.ndarray:
    """(left[a] @ vectors) · (right[b] @ vectors) for each a of `lefts` and b of `rights`."""
    order = np.argsort(lefts, kind="stable")
    found = np.empty(len(order))
    found[order] = _products(
        _arrays(vectors), vectors.shape[1], _arrays(left), lefts[order], _arrays(right), rights[order]
    )
    return found


def _arrays(matrix: csr_matrix) -> Arrays:
    # Numba compiles again for each type, and checks a signed index for being negative.
    starts, columns = (np.require(part, np.int32, "W") for part in (matrix.indptr, matrix.indices))
    return starts.view(np.uint32), columns.view(np.uint32), matrix.data


@kernel
def _products(
    vectors: Arrays, width: int, left: Arrays, lefts: np.ndarray, right: Arrays, rights: np.ndarray
) -> np.ndarray:
    """Each left sum is spread out once, and meets each vector and each right sum at most once."""
    starts, terms, values = vectors
    spread, found, current = np.zeros(width), np.zeros(len(lefts)), -1
    of_vector, vector_met = np.zeros(len(starts)), np.full(len(starts), -1)
    of_sum, sum_met = np.zeros(len(right[0])), np.full(len(right[0]), -1)
    for pair in range(len(lefts)):
        group, other = lefts[pair], rights[pair]
        if left[0][group] == left[0][group + 1]:
            continue
        if group != current:
            _spread_out(vectors, left, current, group, spread)
            current = group
        if sum_met[other] != group:
            sum_met[other], of_sum[other] = group, 0.0
            for member in range(right[0][other], right[0][other + 1]):
                row = right[1][member]
                if vector_met[row] != group:
                    product = 0.0
                    for cell in range(starts[row], starts[row + 1]):
                        product += values[cell] * spread[terms[cell]]
                    vector_met[row], of_vector[row] = group, product
                of_sum[other] += right[2][member] * of_vector[row]
        found[pair] = of_sum[other]
    return found


@kernel
def _spread_out(vectors: Arrays, sums: Arrays, before: int, group: int, spread: np.ndarray) -> None:
    """Replaces the sum `before`, if there was one, by that of `group`."""
    starts, terms, values = vectors
    ends, rows, weights = sums
    if before >= 0:
        for row in rows[ends[before] : ends[before + 1]]:
            for cell in range(starts[row], starts[row + 1]):
                spread[terms[cell]] = 0.0
    for member in range(ends[group], ends[group + 1]):
        for cell in range(starts[rows[member]], starts[rows[member] + 1]):
            spread[terms[cell]] += weights[member] * values[cell]
