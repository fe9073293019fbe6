"""STACP's context: a user's activity centres as a multi-centre Gaussian model (Cheng et al.)."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from serendip.geography import EARTH_RADIUS_KM, chord_of, km_of, unit_vectors
from serendip.models.baselines.places import coordinates_of, favourites_first, points_of
from serendip.models.compiled import inlined, kernel
from serendip.models.region import Region

_MIN_CHECKINS = 2
# A variance in square degrees, of 100 m each way, without which a centre of one or two POIs has no density.
_RIDGE = np.degrees(0.1 / EARTH_RADIUS_KM) ** 2
_km_of = inlined(km_of)


class Centres(NamedTuple):
    """The centres of each user, from `starts`. A user's `weights` add up to 1."""

    starts: np.ndarray
    weights: np.ndarray
    means: np.ndarray
    points: np.ndarray
    precisions: np.ndarray
    log_peaks: np.ndarray


def find_centres(
    counts: csr_array, region: Region, radius_km: float, min_share: float, exponent: float
) -> Centres:
    users, pois, visits = favourites_first(counts, region)
    seed_of = _seeds(users, points_of(region)[pois], chord_of(radius_km))
    seeds, groups = np.unique(seed_of, return_inverse=True)
    members = csr_array((visits.astype(float), (groups, np.arange(len(pois)))), (len(seeds), len(pois)))
    sizes = members.sum(axis=1)
    totals = np.bincount(users, visits)[users[seeds]]
    kept = np.flatnonzero(sizes >= np.maximum(min_share * totals, _MIN_CHECKINS))
    owners, weights = users[seeds[kept]], sizes[kept] ** exponent
    positions = coordinates_of(region)[pois].astype(float)
    offsets = positions - positions[seed_of]
    offsets[:, 1] = _eastward(offsets[:, 1])
    shifts, covariances = _moments(members[kept], offsets)
    means = positions[seeds[kept]] + shifts
    return Centres(
        np.searchsorted(owners, np.arange(counts.shape[0] + 1)),
        weights / np.bincount(owners, weights)[owners],
        means,
        unit_vectors(*means.T),
        np.linalg.inv(covariances),
        -np.log(np.linalg.det(covariances)) / 2,
    )


def _moments(members: csr_array, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the sample covariance of each row's offsets, each repeated by its count."""
    sizes = members.sum(axis=1)[:, None]
    means = members @ offsets / sizes
    scatter = members @ _outer(offsets) - sizes * _outer(means)
    return means, (scatter / (sizes - 1)).reshape(-1, 2, 2) + _RIDGE * np.identity(2)


def _outer(pairs: np.ndarray) -> np.ndarray:
    return (pairs[:, :, None] * pairs[:, None, :]).reshape(-1, 4)


@inlined
def _eastward(degrees: np.ndarray) -> np.ndarray:
    """A difference of longitudes the short way round, which may cross the date line."""
    return degrees - 360 * np.rint(degrees * (1 / 360))


@inlined
def _chord(points: np.ndarray, row: int, others: np.ndarray, other: int) -> np.ndarray:
    squared = 0.0
    for axis in range(3):
        squared += (points[row, axis] - others[other, axis]) ** 2
    return np.sqrt(squared)


@kernel
def _seeds(users: np.ndarray, points: np.ndarray, reach: float) -> np.ndarray:
    """For each entry, the first of the user's seeds within `reach`. An entry with none is a seed itself."""
    seed_of = np.full(len(users), -1)
    for seed in range(len(users)):
        if seed_of[seed] < 0:
            entry = seed
            while entry < len(users) and users[entry] == users[seed]:
                if seed_of[entry] < 0 and _chord(points, seed, points, entry) <= reach:
                    seed_of[entry] = seed
                entry += 1
    return seed_of


@kernel
def closeness(
    centres: Centres, first_user: int, end_user: int, positions: np.ndarray, points: np.ndarray
) -> np.ndarray:
    """By user and POI, the sum over centres of weight × share of the density / (1 + km). NaN if unplaced."""
    scores = np.zeros((end_user - first_user, len(points)))
    log_densities = np.empty(len(centres.weights))
    for user in range(first_user, end_user):
        first, end = centres.starts[user], centres.starts[user + 1]
        for poi in range(len(points) if first < end else 0):
            highest = -np.inf
            for centre in range(first, end):
                log_densities[centre] = _log_density(centres, centre, positions[poi, 0], positions[poi, 1])
                highest = max(highest, log_densities[centre])
            total = weighted = 0.0
            for centre in range(first, end):
                gap = highest - log_densities[centre]
                # A lower density is lost in rounding beside the highest.
                if gap < 50:
                    density = np.exp(-gap) if gap else 1.0
                    km = _km_of(_chord(points, poi, centres.points, centre))
                    weighted += centres.weights[centre] * density / (1 + km)
                    total += density
            scores[user - first_user, poi] = weighted / total
    return scores


@inlined
def _log_density(centres: Centres, centre: int, latitude: np.ndarray, longitude: np.ndarray) -> float:
    north, east = latitude - centres.means[centre, 0], _eastward(longitude - centres.means[centre, 1])
    spread = (
        centres.precisions[centre, 0, 0] * north * north
        + centres.precisions[centre, 0, 1] * north * east * 2
        + centres.precisions[centre, 1, 1] * east * east
    )
    return centres.log_peaks[centre] - spread / 2
