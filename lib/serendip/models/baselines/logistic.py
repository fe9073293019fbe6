"""Logistic matrix factorisation (Johnson), with the exact gradient over every user and POI."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from serendip.models.baselines.vectors import products_at, with_values

# A tile of probabilities stays in the processor's cache between the two products that touch it.
_TILE_ROWS, _TILE_COLUMNS = 128, 512
_USER_BIAS, _POI_BIAS = -2, -1
_EPSILON = 1e-12


def logistic_factors(
    counts: csr_array,
    rng: np.random.Generator,
    factors: int,
    regularization: float,
    learning_rate: float,
    iterations: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The users' and the POIs' rows, whose products are log odds. Each ends in a bias and a constant 1."""
    unvisited = counts.shape[0] * counts.shape[1] - counts.nnz
    weights = (counts * (unvisited / counts.sum())).astype(np.float32)
    users, pois = (rng.standard_normal((size, factors + 2), np.float32) for size in counts.shape)
    users[:, _POI_BIAS] = pois[:, _USER_BIAS] = 1
    sides = [
        (users, pois, weights, _POI_BIAS, np.zeros_like(users)),
        (pois, users, weights.T.tocsr(), _USER_BIAS, np.zeros_like(pois)),
    ]
    for _ in range(iterations):
        for own, other, own_weights, constant, squares in sides:
            gradient = likelihood_gradient(own_weights, own, other)
            gradient[:, :factors] -= regularization * own[:, :factors]
            gradient[:, constant] = 0
            squares += gradient**2
            own += learning_rate * gradient / np.sqrt(squares + _EPSILON)
    return users, pois


def likelihood_gradient(weights: csr_array, own: np.ndarray, other: np.ndarray) -> np.ndarray:
    """`(W − (1 + W) p) @ other`, as the sparse `W (1 − p)` less the dense `p`."""
    missed = with_values(weights, weights.data * expit(-products_at(weights, own, other)))
    return missed @ other - _expected(own, other)


def _expected(own: np.ndarray, other: np.ndarray) -> np.ndarray:
    """`p @ other`, with p as (1 + tanh(z / 2)) / 2, which cannot overflow and which NumPy does in SIMD."""
    halves, total = own / 2, np.zeros_like(own)
    for column in range(0, len(other), _TILE_COLUMNS):
        others = other[column : column + _TILE_COLUMNS]
        transposed = others.T.copy()
        for row in range(0, len(own), _TILE_ROWS):
            tile = halves[row : row + _TILE_ROWS] @ transposed
            np.tanh(tile, out=tile)
            tile += 1
            total[row : row + _TILE_ROWS] += tile @ others
    return total / 2
