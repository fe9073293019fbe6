"""STACP's temporal part, LRT (Gao et al.): a user has non-negative factors for each hour of the day.

An hour without a check-in has zero factors after the first update, so only the others get a row.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from serendip.models.baselines.vectors import add_scaled, dot, vectorised, with_values
from serendip.models.compiled import kernel

HOURS = 24
# Keeps every denominator positive, and a product of three factors clear of the slow subnormal floats.
_FLOOR = np.float32(1e-9)


class Hours(NamedTuple):
    """A sparse row for each user and hour, with the row of the hour before and how alike the two are."""

    starts: np.ndarray
    pois: np.ndarray
    values: np.ndarray
    previous: np.ndarray
    likeness: np.ndarray


def hourly_factors(
    counts: csr_array,
    rng: np.random.Generator,
    factors: int,
    regularization: float,
    smoothness: float,
    iterations: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The users' rows, summed over the day, and the POIs'. `counts` has `HOURS` rows for each user."""
    active = np.flatnonzero(np.diff(counts.indptr))
    hours = active_hours(counts, active)
    tastes = np.maximum(rng.random((len(active), factors), np.float32), _FLOOR)
    pois = np.maximum(rng.random((counts.shape[1], factors), np.float32), _FLOOR)
    for _ in range(iterations):
        update(hours, tastes, pois, np.float32(regularization), np.float32(smoothness))
    pois[counts.sum(axis=0) == 0] = 0
    users = np.zeros((counts.shape[0] // HOURS, factors), np.float32)
    owners, firsts = np.unique(active // HOURS, return_index=True)
    users[owners] = np.add.reduceat(tastes, firsts)
    return users, pois


def active_hours(counts: csr_array, active: np.ndarray) -> Hours:
    damped = with_values(counts, (counts.data / (counts.data + 1)).astype(np.float32))
    before = active - active % HOURS + (active - 1) % HOURS
    now, then = damped[active], damped[before]
    norms = np.sqrt((now * now).sum(axis=1) * (then * then).sum(axis=1))
    cosines = (now * then).sum(axis=1) / np.maximum(norms, _FLOOR)
    # Where the hour before has no row the cosine is 0, and any row will do.
    previous = np.searchsorted(active, before) % len(active)
    return Hours(now.indptr.astype(np.int64), now.indices.astype(np.uint32), now.data, previous, cosines)


@kernel
def update(
    hours: Hours, tastes: np.ndarray, pois: np.ndarray, regularization: np.float32, smoothness: np.float32
) -> None:
    """One multiplicative update of each hour's tastes in turn, and then of the POIs."""
    estimates = np.empty(len(hours.values), np.float32)
    taste_sums = np.zeros((2, pois.shape[1]), np.float32)
    poi_sums = np.zeros((len(pois), 2, pois.shape[1]), np.float32)
    _update_tastes(hours, tastes, pois, regularization, smoothness, estimates, taste_sums, poi_sums)
    for poi in range(len(pois)):
        _rescale(pois[poi], poi_sums[poi], regularization)


@vectorised
def _update_tastes(
    hours: Hours,
    tastes: np.ndarray,
    pois: np.ndarray,
    regularization: np.float32,
    smoothness: np.float32,
    estimates: np.ndarray,
    sums: np.ndarray,
    poi_sums: np.ndarray,
) -> None:
    for row in range(len(tastes)):
        taste, pull = tastes[row], smoothness * hours.likeness[row]
        sums[:] = 0
        add_scaled(sums[0], pull, tastes[hours.previous[row]])
        for entry in range(hours.starts[row], hours.starts[row + 1]):
            estimates[entry] = dot(taste, pois[hours.pois[entry]])
            _accumulate(sums, hours.values[entry], estimates[entry], pois[hours.pois[entry]])
        _rescale(taste, sums, regularization + pull)
        for entry in range(hours.starts[row], hours.starts[row + 1]):
            _accumulate(poi_sums[hours.pois[entry]], hours.values[entry], estimates[entry], taste)


@vectorised
def _accumulate(sums: np.ndarray, observed: np.float32, estimated: np.float32, row: np.ndarray) -> None:
    add_scaled(sums[0], observed, row)
    add_scaled(sums[1], estimated, row)


@vectorised
def _rescale(row: np.ndarray, sums: np.ndarray, penalty: np.float32) -> None:
    observed, estimated = sums[0], sums[1]
    for factor in range(len(row)):
        ratio = observed[factor] / (estimated[factor] + penalty * row[factor])
        row[factor] = max(row[factor] * np.sqrt(ratio), _FLOOR)
