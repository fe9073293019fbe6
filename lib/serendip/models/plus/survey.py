"""A region in the forms that every step of the model reads."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from serendip.models.plus.nearness import DISTRICT_KM, cells_of, points_of
from serendip.models.plus.receptiveness import receptiveness_of
from serendip.models.plus.trails import trails_of
from serendip.models.region import NO_CATEGORY, Region


class Survey:
    """`places` counts each user's POIs, and `by_fame` lists the allowed POIs as the fallback does.

    `kinds` numbers each POI's category, with a last number for the unknown one, and `kind_shares` gives each
    kind's share of the visits. `fame_ranks` is the inverse of `by_fame`, and puts `NO_POI` last.
    """

    def __init__(self, region: Region) -> None:
        self.region = region
        self.user_count, self.poi_count = region.matrix.shape
        self.trails = trails_of(region)
        self.places = np.diff(self.trails.starts)
        self.points = points_of(region)
        self.located = np.count_nonzero(self.points, axis=1) > 0

        self.by_fame = region.ranked_by(region.visitors)
        self.fame_ranks = np.full(self.poi_count + 1, self.poi_count, np.int32)
        self.fame_ranks[self.by_fame] = np.arange(len(self.by_fame))

        self.categorised = region.categories != NO_CATEGORY
        self.kind_count = len(region.similarity) + 1
        self.kinds = np.where(self.categorised, region.categories, self.kind_count - 1).astype(np.int32)
        visits = np.bincount(self.kinds, region.visitors, self.kind_count) + 1
        self.kind_shares = (visits / visits.sum()).astype(np.float32)

        self.kinds_visited = self._visits_by(self.kinds, self.categorised, self.kind_count)
        self.districts = cells_of(self.points, DISTRICT_KM)
        self.districts_visited = self._visits_by(self.districts, self.located, self.districts.max() + 1)

    @cached_property
    def receptiveness(self) -> np.ndarray:
        """Each user's, judged by their categories, or where there are none, by their districts."""
        habits = self.kinds_visited if self.kinds_visited.nnz else self.districts_visited
        return receptiveness_of(self.region.matrix, habits)

    def _visits_by(self, groups: np.ndarray, known: np.ndarray, count: int) -> csr_array:
        """How many `known` POIs in each of `count` groups each user has visited."""
        steps = np.flatnonzero(known[self.trails.pois])
        cells = (self.trails.users[steps], groups[self.trails.pois[steps]])
        return csr_array((np.ones(len(steps), np.float32), cells), shape=(self.user_count, count))

    def mean_by_user(self, values: np.ndarray) -> np.ndarray:
        """Of a value for each step of the trails, as are the next two."""
        return _means(self.trails.users, values, self.user_count, doubt=1)

    def mean_by_place(self, values: np.ndarray) -> np.ndarray:
        return _means(self.trails.pois, values, self.poi_count, doubt=1)

    def mean_by_kind(self, values: np.ndarray) -> np.ndarray:
        """For each POI, the mean over its category."""
        return _means(self.kinds[self.trails.pois], values, self.kind_count, doubt=20)[self.kinds]


def _means(groups: np.ndarray, values: np.ndarray, count: int, doubt: int) -> np.ndarray:
    """Each group's mean, as if it had `doubt` more values at the overall mean."""
    sums = np.bincount(groups, values, count) + doubt * values.mean()
    return sums / (np.bincount(groups, minlength=count) + doubt)
