"""STACP's static part: Poisson factorisation with Gamma priors, by gradient ascent on the visited pairs."""

import numpy as np
from scipy.sparse import csr_array

from serendip.models.baselines.vectors import products_at, with_values

_FLOOR = 1e-6


def poisson_factors(
    counts: csr_array,
    rng: np.random.Generator,
    factors: int,
    prior_shape: float,
    prior_scale: float,
    learning_rate: float,
    iterations: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The users' and the POIs' positive rows, whose products are expected check-ins."""

    def drawn(size: int) -> np.ndarray:
        start = np.sqrt(rng.gamma(prior_shape, prior_scale, (size, factors))) / (2 * factors)
        return np.maximum(start, _FLOOR).astype(np.float32)

    def ascend(rows: np.ndarray, gradient: np.ndarray, rate: float) -> None:
        rows += rate * (gradient + (prior_shape - 1) / rows - 1 / prior_scale)
        np.maximum(rows, _FLOOR, out=rows)

    users, pois = map(drawn, counts.shape)
    observed, last_error = counts.data.astype(np.float32), np.inf
    for iteration in range(iterations):
        expected = products_at(counts, users, pois)
        error = np.square(observed - expected, dtype=float).sum()
        if error > last_error:
            break
        last_error, rate = error, learning_rate * 10 / (10 + iteration)
        excess = with_values(counts, observed / expected - 1)
        ascend(users, excess @ pois, rate)
        ascend(pois, excess.T @ users, rate)
    return users, pois
