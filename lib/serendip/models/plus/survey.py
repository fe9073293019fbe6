"""What is worked out once for a region, about its places and about its users."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from serendip.models.plus.circles import Circles, circles_of
from serendip.models.plus.nearness import cells_of, points_of
from serendip.models.plus.trails import trails_of
from serendip.models.region import NO_CATEGORY, Region

Facts = dict[str, np.ndarray]

_BLOCK_KM, _DISTRICT_KM = 0.3, 1.5


class Survey:
    """`kinds` numbers each POI's category, with a last number for the unknown one.

    `places` counts each user's POIs, and `by_fame` lists the allowed POIs as the fallback does.
    """

    def __init__(self, region: Region) -> None:
        self.region = region
        self.trails = trails_of(region)
        self.points = points_of(region)
        self.located = self.points.any(axis=1)
        self.categorised = region.categories != NO_CATEGORY
        self.user_count, self.poi_count = region.matrix.shape
        self.places = np.diff(self.trails.starts)
        self.by_fame = region.ranked_by(region.visitors)
        self.kind_count = len(region.similarity) + 1
        self.kinds = np.where(self.categorised, region.categories, self.kind_count - 1).astype(np.int32)

    @cached_property
    def fame_ranks(self) -> np.ndarray:
        """Each POI's position in `by_fame`, and a last entry that puts `NO_POI` after them all."""
        ranks = np.full(self.poi_count + 1, self.poi_count, np.int32)
        ranks[self.by_fame] = np.arange(len(self.by_fame))
        return ranks

    @cached_property
    def kind_shares(self) -> np.ndarray:
        """Each category's share of the region's visits."""
        visits = np.bincount(self.kinds, self.region.visitors, self.kind_count) + 1
        return (visits / visits.sum()).astype(np.float32)

    @cached_property
    def kinds_visited(self) -> csr_array:
        return self._visits_by(self.kinds, self.categorised, self.kind_count)

    @cached_property
    def circles(self) -> dict[str, Circles]:
        """Who goes to the same kinds of place, and who to the same districts."""
        habits = {"kind_circle": self.kinds_visited} if self.categorised.any() else {}
        if self.located.any():
            habits["district_circle"] = self._visits_by(
                self._districts, self.located, self._districts.max() + 1
            )
        return {name: circles_of(counts, self.region) for name, counts in habits.items()}

    @cached_property
    def place_facts(self) -> Facts:
        trails, visitors = self.trails, self.region.visitors
        returns = np.log(trails.checkins)
        facts = {
            "visitors": np.log(visitors + 0.5),
            "light_visitors": np.log(
                np.bincount(trails.pois, 1 / self.places[trails.users], self.poi_count) + 1e-3
            ),
            "visitors_places": self._by_place(np.log(self.places[trails.users])),
            "returns": self._by_place(returns),
        }
        if self.categorised.any():
            facts["kind_share"] = np.log(self.kind_shares)[self.kinds]
            facts["kind_returns"] = self._by_kind(returns)
            facts["kind_visitors"] = self._by_kind(np.log(visitors[trails.pois]))
        if self.located.any():
            facts["located"] = self.located
            facts["draw"] = self._by_place(self._distances_from_centres)
            for name, cells in ("block", cells_of(self.points, _BLOCK_KM)), ("district", self._districts):
                others = np.bincount(cells, visitors * self.located)[cells] - visitors * self.located
                facts[f"{name}_crowd"] = np.log1p(others)
        return _single(facts | (self._trends() if trails.timed else {}))

    @cached_property
    def user_facts(self) -> Facts:
        trails = self.trails
        facts = {
            "user_places": np.log(self.places + 0.5),
            "user_mainstream": self._by_user(np.log(self.region.visitors[trails.pois])),
        }
        if self.located.any():
            facts["user_range"] = self._by_user(self._distances_from_centres)
        if trails.timed:
            last = np.maximum(trails.starts[1:] - 1, 0)
            first = np.minimum(trails.starts[:-1], last)
            facts["user_days"] = np.log1p((trails.hours[last] - trails.hours[first]) / 24)
            facts["user_idle"] = np.log1p(-trails.hours[last] / 24)
        return _single(facts)

    @cached_property
    def _districts(self) -> np.ndarray:
        return cells_of(self.points, _DISTRICT_KM)

    @cached_property
    def _distances_from_centres(self) -> np.ndarray:
        """For each step, the logarithm of the km from the middle of its user's places."""
        users, points, known = (
            self.trails.users,
            self.points[self.trails.pois],
            self.located[self.trails.pois],
        )
        counts = np.maximum(np.bincount(users, known), 1)
        squares = sum((axis - (np.bincount(users, axis) / counts)[users]) ** 2 for axis in points.T)
        return np.log(np.sqrt(squares) + 0.5) * known

    def _trends(self) -> Facts:
        """Times count by their rank among the region's, so that neither its age nor a wrong clock matters."""
        trails, levels = self.trails, np.linspace(0, 1, 65)
        moments = np.interp(trails.hours, np.quantile(trails.hours, levels), levels)
        earlier_places = np.arange(len(moments)) - trails.starts[trails.users]
        progress = (earlier_places + 0.5) / self.places[trails.users]
        arrived, mean = np.append(moments[trails.arrivals], 0), self._by_place(moments)
        trends = {
            "first_arrival": arrived[trails.poi_starts[:-1]],
            "last_arrival": arrived[trails.poi_starts[1:] - 1],
            "mean_arrival": mean,
            "arrival_spread": np.sqrt(self._by_place((moments - mean[trails.pois]) ** 2)),
            "new_arrivals": np.log(self._by_place(moments**6) + 1e-6),
            "newest_arrivals": np.log(self._by_place(moments**24) + 1e-6),
            "found_first": self._by_place(earlier_places == 0),
            "found_late": self._by_place(progress),
        }
        return trends | ({"kind_found_late": self._by_kind(progress)} if self.categorised.any() else {})

    def _visits_by(self, groups: np.ndarray, known: np.ndarray, count: int) -> csr_array:
        """How many `known` POIs of each group each user has visited."""
        steps = np.flatnonzero(known[self.trails.pois])
        cells = (self.trails.users[steps], groups[self.trails.pois[steps]])
        return csr_array((np.ones(len(steps), np.float32), cells), shape=(self.user_count, count))

    def _by_user(self, values: np.ndarray) -> np.ndarray:
        return _means(self.trails.users, values, self.user_count)

    def _by_place(self, values: np.ndarray) -> np.ndarray:
        return _means(self.trails.pois, values, self.poi_count)

    def _by_kind(self, values: np.ndarray) -> np.ndarray:
        return _means(self.kinds[self.trails.pois], values, self.kind_count, doubt=20)[self.kinds]


def _means(groups: np.ndarray, values: np.ndarray, count: int, doubt: int = 1) -> np.ndarray:
    """Each group's mean, as if it had `doubt` more values at the overall mean."""
    sums = np.bincount(groups, values, count) + doubt * values.mean()
    return sums / (np.bincount(groups, minlength=count) + doubt)


def _single(facts: Facts) -> Facts:
    return {name: values.astype(np.float32) for name, values in facts.items()}
