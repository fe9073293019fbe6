"""LGLMF (Rahmani et al., AIRS 2019): logistic matrix factorisation under a local geographical model."""

from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.special import expit

from serendip.geography import chord_of
from serendip.models.base import Fact
from serendip.models.baselines.logistic import logistic_factors
from serendip.models.baselines.places import favourites_first, is_located, points_of
from serendip.models.region import Region
from serendip.models.trained import NonNegative, Positive, Scorer, Size, Trained, only_positive


class LGLMF(Trained):
    """The chance of a visit, for POIs near the user's favourite and less so next door to a visited one."""

    needs: ClassVar[tuple[Fact, ...]] = ("coordinates",)
    sweeps: ClassVar[dict[str, tuple[float, ...]]] = {"radius_km": (1, 2, 5, 10, 20)}

    radius_km: Positive = 10.0
    next_door_km: NonNegative = 0.01
    factors: Size = 10
    regularization: NonNegative = 0.6
    learning_rate: Positive = 1.0
    iterations: Size = 30

    def train(self, region: Region, candidates: np.ndarray) -> Scorer:
        locality = self.locality(region, candidates)
        rng = np.random.default_rng(self.seed)
        users, pois = logistic_factors(
            region.matrix, rng, self.factors, self.regularization, self.learning_rate, self.iterations
        )
        # In single precision the likeliest POIs would all tie at 1.
        users, pois = users.astype(float), pois[candidates].astype(float)
        return lambda block: only_positive(locality(block) * expit(users[block] @ pois.T))

    def locality(self, region: Region, candidates: np.ndarray) -> Scorer:
        """0 beyond the radius, and within it the share of the user's POIs that are not next door."""
        points = points_of(region)
        favourites, targets = _favourite_points(region, points), points[candidates]
        spots, at_spot = _spots(points)
        visited = region.matrix.sign() @ at_spot
        next_door = _within(spots, self.next_door_km) @ at_spot[candidates].T
        sizes = np.maximum(np.diff(region.matrix.indptr), 1)[:, None]

        def shares(block: slice) -> np.ndarray:
            inside = cdist(favourites[block], targets) <= chord_of(self.radius_km)
            return inside * (1 - (visited[block] @ next_door).toarray() / sizes[block])

        return shares


def _favourite_points(region: Region, points: np.ndarray) -> np.ndarray:
    users, pois, _ = favourites_first(region.matrix, region)
    placed, firsts = np.unique(users, return_index=True)
    favourites = np.full((region.matrix.shape[0], 3), np.nan)
    favourites[placed] = points[pois[firsts]]
    return favourites


def _spots(points: np.ndarray) -> tuple[np.ndarray, csr_array]:
    """The distinct points and which one each POI is at, so that POIs at one address are never paired up."""
    located = np.flatnonzero(is_located(points))
    spots, numbers = np.unique(points[located], axis=0, return_inverse=True)
    return spots, _marked(located, numbers.ravel(), (len(points), len(spots)))


def _within(spots: np.ndarray, km: float) -> csr_array:
    tree = KDTree(spots)
    pairs = tree.sparse_distance_matrix(tree, chord_of(km), output_type="ndarray")
    return _marked(pairs["i"], pairs["j"], (len(spots), len(spots)))


def _marked(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)
