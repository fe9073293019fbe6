"""Rank-GeoFM (Li et al., SIGIR 2015): a ranking-based geographical factorisation."""

from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from serendip.models.base import Fact
from serendip.models.baselines.influence import influence_tiles, spread
from serendip.models.baselines.places import points_of
from serendip.models.baselines.violations import Training, learn
from serendip.models.region import Region
from serendip.models.trained import NonNegative, Positive, Scorer, Size, Trained, dot_products

# These users share their draws, so that one matrix product scores them all.
_USERS_AT_A_TIME = 32


class RankGeoFM(Trained):
    """A taste for a POI plus a taste for its neighbours, trained to rank POIs as the user's check-ins do."""

    needs: ClassVar[tuple[Fact, ...]] = ("coordinates",)
    sweeps: ClassVar[dict[str, tuple[float, ...]]] = {"geo_weight": (0.1, 0.2, 0.5, 1)}

    factors: Size = 100
    neighbours: Size = 300
    margin: NonNegative = 0.3
    max_norm: Positive = 1.0
    geo_weight: NonNegative = 0.2
    initial_spread: Positive = 0.01
    learning_rate: Positive = 0.0075
    epochs: Size = 30
    max_draws: Size = 2048

    def train(self, region: Region, candidates: np.ndarray) -> Scorer:
        rng = np.random.default_rng(self.seed)
        tiles = influence_tiles(points_of(region), self.neighbours)
        training = self.start(region.matrix, rng)
        own, neighbourhood = np.hsplit(training.pois, 2)
        neighbourhood[:] = 0
        spread(tiles, own, neighbourhood)
        for _ in range(self.epochs):
            _epoch(training, rng)
            spread(tiles, own, neighbourhood)
        return dot_products(training.users, training.pois[candidates])

    def start(self, matrix: csr_array, rng: np.random.Generator) -> Training:
        users, pois = (
            self.initial_spread * rng.standard_normal((size, 2 * self.factors), np.float32)
            for size in matrix.shape
        )
        ranks = np.arange(1, len(pois) + 1)
        rank_weights = np.cumsum(1 / ranks)[len(pois) // ranks[: self.max_draws] - 1]
        return Training(
            users,
            pois,
            matrix.indptr.astype(np.int64),
            matrix.indices.astype(np.uint32),
            matrix.data.astype(np.int64),
            np.zeros(len(pois), np.int64),
            self.learning_rate * rank_weights,
            np.float32(self.margin),
            np.float32(self.max_norm),
            np.float32(self.max_norm * self.geo_weight),
        )


def _epoch(training: Training, rng: np.random.Generator) -> None:
    order, luck = rng.permutation(len(training.users)), rng.random((len(training.visited), 2))
    for start in range(0, len(order), _USERS_AT_A_TIME):
        users = order[start : start + _USERS_AT_A_TIME]
        drawn = rng.integers(len(training.pois), size=len(training.rates), dtype=np.uint32)
        learn(training, users, drawn, training.users[users] @ training.pois.take(drawn, axis=0).T, luck)
