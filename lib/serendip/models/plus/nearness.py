"""How near a place is to a user's places."""

import numpy as np

from serendip.geography import EARTH_RADIUS_KM, unit_vectors
from serendip.models.compiled import kernel
from serendip.models.plus.strongest import strongest
from serendip.models.plus.trails import Trails
from serendip.models.region import Region

BLOCK_KM, DISTRICT_KM = 0.3, 1.5
_MAX_ANCHORS = np.int64(64)


def points_of(region: Region) -> np.ndarray:
    """Each POI's x, y and z in km. One without a position is at the Earth's centre, far from all others."""
    if region.coordinates is None:
        return np.zeros((region.matrix.shape[1], 3), np.float32)
    vectors = unit_vectors(*region.coordinates.T)
    vectors[np.isnan(vectors).any(axis=1)] = 0
    return (EARTH_RADIUS_KM * vectors).astype(np.float32, order="C")


def cells_of(points: np.ndarray, km: float) -> np.ndarray:
    """Numbers the cubes of side `km` that the points are in."""
    keys = np.floor(points / km).astype(np.int64) @ np.array([1, 1 << 20, 1 << 40])
    return np.unique(keys, return_inverse=True)[1]


@kernel
def nearness(trails: Trails, points: np.ndarray, user: int, pois: np.ndarray, km: float) -> np.ndarray:
    """The weighted mean of 1 / (1 + (distance / km)²) from each of `pois` to the user's weightiest places."""
    start = trails.starts[user]
    weights = trails.weights[start : trails.starts[user + 1]]
    xs, ys = np.empty(len(pois), np.float32), np.empty(len(pois), np.float32)
    zs, sums = np.empty(len(pois), np.float32), np.empty(len(pois), np.float32)
    for index, poi in enumerate(pois):
        xs[index], ys[index], zs[index], sums[index] = points[poi, 0], points[poi, 1], points[poi, 2], 0
    square, total = np.float32(km * km), 1e-9
    for anchor in strongest(weights, _MAX_ANCHORS):
        poi, weight = trails.pois[start + anchor], weights[anchor]
        x, y, z = points[poi, 0], points[poi, 1], points[poi, 2]
        if x or y or z:
            total += float(weight)
            for index in range(len(sums)):
                dx, dy, dz = xs[index] - x, ys[index] - y, zs[index] - z
                sums[index] += weight / (square + dx * dx + dy * dy + dz * dz)
    for index in range(len(sums)):
        sums[index] *= square / total
    return sums
