"""Rank-GeoFM's geographical influence: for each POI, a weighted mean over the nearest others."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from serendip.geography import km_of
from serendip.models.baselines.places import is_located
from serendip.models.compiled import kernel

_TILE_POIS = 48
_NEAREST_KM = 0.5


class Tile(NamedTuple):
    """POIs close together. They share most of their neighbours, so a dense product wastes little."""

    pois: np.ndarray
    neighbours: np.ndarray
    weights: np.ndarray


def influence_tiles(points: np.ndarray, neighbours: int) -> list[Tile]:
    """Each POI's weights fall with distance and add up to 1. A POI without a position is in no tile."""
    located = np.flatnonzero(is_located(points))
    if len(located) < 2:
        return []
    tree, tiles = KDTree(points[located]), []
    columns = np.full(len(located), -1, np.int32)
    for rows in np.array_split(tree.indices, -(-len(located) // _TILE_POIS)):
        chords, nearest = tree.query(tree.data[rows], min(neighbours + 1, len(located)))
        is_self = nearest == rows[:, None]
        # Among many POIs at one address a POI may not be found itself, and then one too many were.
        is_self[:, -1] |= ~is_self.any(axis=1)
        weights = ~is_self / np.maximum(km_of(chords), _NEAREST_KM)
        shared, dense = _densified(nearest, weights / weights.sum(axis=1, keepdims=True), columns)
        tiles.append(Tile(located[rows], located[shared], dense))
    return tiles


def spread(tiles: list[Tile], factors: np.ndarray, means: np.ndarray) -> None:
    """Sets each POI's row of `means` from its neighbours' `factors`."""
    for pois, neighbours, weights in tiles:
        means[pois] = weights @ factors[neighbours]


@kernel
def _densified(
    nearest: np.ndarray, weights: np.ndarray, columns: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The distinct POIs in `nearest`, and `weights` with a column for each. `columns` is left all −1."""
    shared, count = np.empty(nearest.size, np.int64), 0
    for poi in nearest.flat:
        if columns[poi] < 0:
            columns[poi], shared[count] = count, poi
            count += 1
    dense = np.zeros((len(nearest), count), np.float32)
    for row in range(len(nearest)):
        for rank, poi in enumerate(nearest[row]):
            dense[row, columns[poi]] = weights[row, rank]
    for poi in shared[:count]:
        columns[poi] = -1
    return shared[:count], dense
