"""Compiled arithmetic on rows of float32 factors."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

# Sums may be regrouped, without which they cannot use SIMD. Like `inner`, these allocate nothing.
vectorised = njit(  # type: ignore[call-overload]
    cache=True, error_model="numpy", fastmath={"reassoc", "contract"}, forceinline=True, _nrt=False
)


@vectorised
def dot(left: np.ndarray, right: np.ndarray) -> np.float32:
    total = np.float32(0)
    for factor in range(len(left)):
        total += left[factor] * right[factor]
    return total


@vectorised
def add_scaled(target: np.ndarray, scale: np.float32, source: np.ndarray) -> None:
    for factor in range(len(target)):
        target[factor] += scale * source[factor]


def products_at(pattern: csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The entries of `rows @ columns.T` that `pattern` stores, in its order."""
    products = np.empty(pattern.nnz, np.float32)
    _fill_products(products, pattern.indptr, pattern.indices, rows, columns)
    return products


def with_values(pattern: csr_array, values: np.ndarray) -> csr_array:
    return csr_array((values, pattern.indices, pattern.indptr), shape=pattern.shape)


@vectorised
def _fill_products(
    products: np.ndarray, starts: np.ndarray, indices: np.ndarray, rows: np.ndarray, columns: np.ndarray
) -> None:
    for row in range(len(rows)):
        for entry in range(starts[row], starts[row + 1]):
            products[entry] = dot(rows[row], columns[indices[entry]])
