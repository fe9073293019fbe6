"""Dot products of weighted sums of sparse vectors, without storing any sum."""

import numpy as np
from scipy.sparse import csr_matrix

from serendip.models.compiled import kernel

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray]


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
