"""Section 6.5.3.1: leader-follower clusters of positions.

A position with no leader within the radius becomes one. The driver reads the positions a sample at a time,
each drawn from those that no leader covers yet.
"""

from math import ceil, sqrt
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from scipy.spatial import KDTree

from serendip.config.content.identity import IdentitySettings
from serendip.geography import chord_of, km_of, unit_vectors
from serendip.sylar.geotagging.places import position
from serendip.sylar.identity.locating import POSITION, with_nearest_identity
from serendip.sylar.synthesis.frames import drawn
from serendip.warehouse.content.identity import IDENTITIES

SAMPLE = 100_000
MIN_RADIUS_KM = 0.1
_PROBES = 2000
_CENTRES = IDENTITIES.only("identity_id", *POSITION).arrow


class Clusters(NamedTuple):
    """`centres` has `identity_id`, which counts from 1 and from north to south, and a position."""

    centres: pa.Table
    radius_km: float


def clusters_of(positions: DataFrame, settings: IdentitySettings) -> Clusters:
    """The clusters of rows with `doc_id` and a position. A centre is the mean of its leader's followers."""
    first = sample = _sample(positions, settings.seed)
    if not len(first):
        return Clusters(_CENTRES.empty_table(), settings.radius_km or MIN_RADIUS_KM)
    radius = settings.radius_km or usual_radius(first, positions.count())
    leaders = leaders_among(first, radius, settings.max_identities)
    while len(sample) == SAMPLE and (room := settings.max_identities - len(leaders)):
        followed = with_nearest_identity(positions, _numbered(leaders))
        # A leader's position is rounded to a metre, and it must still cover itself.
        sample = _sample(followed.where(F.col("identity_distance_km") > radius + 0.002), settings.seed)
        leaders = np.vstack([leaders, leaders_among(sample, radius, room)])
    return Clusters(_numbered(_means(leaders, first, radius)), radius)


def usual_radius(sample: np.ndarray, documents: int) -> float:
    """The median, over distinct positions, of the distance that holds √n of the n documents."""
    nearest = ceil(len(sample) / sqrt(documents))
    probes = sample[np.sort(np.unique(sample, axis=0, return_index=True)[1])[:_PROBES]]
    chords, _ = KDTree(sample).query(probes, k=[nearest])
    return max(float(f"{np.median(km_of(chords)):.2g}"), MIN_RADIUS_KM)


def leaders_among(points: np.ndarray, radius_km: float, most: int) -> np.ndarray:
    """Positions with more documents come first, so that a town leads its outskirts. Ties keep their order."""
    points, first, documents = np.unique(points, axis=0, return_index=True, return_counts=True)
    points = points[np.lexsort((first, -documents))]
    tree, is_free, chord = KDTree(points), np.ones(len(points), bool), chord_of(radius_km)
    leaders: list[int] = []
    while len(leaders) < most and is_free.any():
        leaders.append(int(is_free.argmax()))
        is_free[tree.query_ball_point(points[leaders[-1]], chord)] = False
    return points[leaders]


def _sample(positions: DataFrame, seed: int) -> np.ndarray:
    rows = positions.orderBy(drawn(seed, "doc_id")).limit(SAMPLE).select(*POSITION).toArrow()
    return unit_vectors(*(np.asarray(rows[name]) for name in POSITION))


def _means(leaders: np.ndarray, points: np.ndarray, radius_km: float) -> np.ndarray:
    """A leader that none of the points follows stays where it is."""
    chords, nearest = KDTree(leaders).query(points)
    follows, sums = chords <= chord_of(radius_km), np.zeros_like(leaders)
    np.add.at(sums, nearest[follows], points[follows])
    return np.where(sums.any(axis=1, keepdims=True), sums, leaders)


def _numbered(directions: np.ndarray) -> pa.Table:
    places = sorted(map(position, directions), key=lambda place: (-place["latitude"], place["longitude"]))
    rows = [{"identity_id": str(number), **place} for number, place in enumerate(places, 1)]
    return pa.Table.from_pylist(rows, _CENTRES)
