"""DISCOVERY (Ben Sassi, Järvi and Ben Yahia, "Does Serendipity Enhance Recommendation Quality?")."""

from typing import ClassVar

import numpy as np

from serendip.models.base import NO_POI, Fact, Lists, Model
from serendip.models.lists import empty_lists, extend, values_at
from serendip.models.novelty import novelties_in
from serendip.models.region import Region
from serendip.models.relevance import Eligible, relevant_pois
from serendip.models.thresholds import UNEXPECTED_BELOW
from serendip.models.unexpectedness import mean_npmi

_MAX_CANDIDATES_PER_ROUND = 4_000_000


class DiscoveryV1(Model):
    """The relevant and unexpected POIs with the most check-ins (Eq. 9)."""

    sweeps: ClassVar[dict[str, tuple[float, ...]]] = {"alpha": tuple(range(1, 13))}

    def rank(self, region: Region, users: np.ndarray, top_n: int) -> Lists:
        """POIs are numbered by rank, so it tests ever more of each user's first ones until enough pass."""
        eligible = Eligible(region.allowed.copy(), "categories" in self.needs, novelties_in(region))
        lists = empty_lists(users, top_n)
        lengths, starts = np.zeros((2, len(users)), np.int64)
        rows, count = np.arange(len(users)), top_n + top_n // 4
        while len(rows):
            relevant = relevant_pois(region.visits, eligible, region.alpha, users[rows], starts[rows], count)
            unexpected = mean_npmi(region.visits, users[rows], relevant) < UNEXPECTED_BELOW
            extend(lists, rows, lengths, np.where(unexpected, relevant, np.int32(NO_POI)))
            starts[rows] = relevant[:, -1] + 1
            rows = rows[(lengths[rows] < top_n) & (relevant[:, -1] != NO_POI)]
            count = max(top_n, min(2 * count, _MAX_CANDIDATES_PER_ROUND // max(len(rows), 1)))
        return Lists(lists, values_at(lists, region.checkins))


class DiscoveryV2(DiscoveryV1):
    """The relevant, unexpected and novel POIs with the most check-ins (Eq. 10)."""

    needs: ClassVar[tuple[Fact, ...]] = ("categories",)
