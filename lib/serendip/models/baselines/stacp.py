"""STACP (Rahmani et al., ECIR 2020): spatio-temporal activity centres."""

from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from serendip.errors import MissingDataError
from serendip.models.base import Fact
from serendip.models.baselines.centres import closeness, find_centres
from serendip.models.baselines.hourly import HOURS, hourly_factors
from serendip.models.baselines.places import coordinates_of, points_of
from serendip.models.baselines.poisson import poisson_factors
from serendip.models.region import Region
from serendip.models.trained import (
    NonNegative,
    Positive,
    Scorer,
    Share,
    Size,
    Trained,
    dot_products,
    only_positive,
)

Hour = Annotated[int, Field(ge=0, le=HOURS - 1, strict=True)]


class STACP(Trained):
    """The product of a static taste, closeness to the user's activity centres, and a taste by the hour."""

    needs: ClassVar[tuple[Fact, ...]] = ("coordinates", "times")
    sweeps: ClassVar[dict[str, tuple[float, ...]]] = {"centre_radius_km": (1, 2, 5, 15)}

    centre_radius_km: Positive = 15.0
    centre_min_share: Share = 0.02
    centre_exponent: Share = 0.2
    work_starts: Hour = 8
    work_ends: Hour = 18
    work_weight: Share = 0.5
    static_factors: Size = 30
    static_prior_shape: Positive = 20.0
    static_prior_scale: Positive = 0.2
    static_learning_rate: Positive = 1e-4
    static_iterations: Size = 10
    hourly_factors: Size = 100
    hourly_regularization: Positive = 2.0
    hourly_smoothness: NonNegative = 1.0
    hourly_iterations: Size = 30

    def train(self, region: Region, candidates: np.ndarray) -> Scorer:
        context, static, temporal = (
            part(region, candidates) for part in (self.context, self.static, self.temporal)
        )
        return lambda block: only_positive(context(block) * static(block) * temporal(block))

    def context(self, region: Region, candidates: np.ndarray) -> Scorer:
        users, pois, hours = _checkins(region)
        at_work = (hours - self.work_starts) % HOURS < (self.work_ends - self.work_starts) % HOURS
        work, leisure = (
            find_centres(
                _counts(users[state], pois[state], region.matrix.shape),
                region,
                self.centre_radius_km,
                self.centre_min_share,
                self.centre_exponent,
            )
            for state in (at_work, ~at_work)
        )
        places = coordinates_of(region)[candidates], points_of(region)[candidates]
        return lambda block: (
            self.work_weight * closeness(work, block.start, block.stop, *places)
            + (1 - self.work_weight) * closeness(leisure, block.start, block.stop, *places)
        )

    def static(self, region: Region, candidates: np.ndarray) -> Scorer:
        users, pois = poisson_factors(
            region.matrix,
            np.random.default_rng([self.seed, 0]),
            self.static_factors,
            self.static_prior_shape,
            self.static_prior_scale,
            self.static_learning_rate,
            self.static_iterations,
        )
        return dot_products(users, pois[candidates])

    def temporal(self, region: Region, candidates: np.ndarray) -> Scorer:
        users, pois, hours = _checkins(region)
        user_count, poi_count = region.matrix.shape
        users, pois = hourly_factors(
            _counts(users * HOURS + hours, pois, (user_count * HOURS, poi_count)),
            np.random.default_rng([self.seed, 1]),
            self.hourly_factors,
            self.hourly_regularization,
            self.hourly_smoothness,
            self.hourly_iterations,
        )
        return dot_products(users, pois[candidates])


def _checkins(region: Region) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The user, POI and local hour of each check-in."""
    if region.history is None:
        raise MissingDataError("STACP needs the check-ins' times. Add them, or choose another model.")
    history = region.history
    return (
        history.users.astype(np.int64),
        history.pois,
        (history.local_times // 3600 % HOURS).astype(np.int64),
    )


def _counts(rows: np.ndarray, pois: np.ndarray, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), np.int64), (rows, pois)), shape=shape)
