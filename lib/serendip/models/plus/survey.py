"""What is worked out once for a region, about its places and about its users."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from serendip.models.plus.nearness import points_of
from serendip.models.plus.trails import timed_history, trails_of
from serendip.models.region import Region

_PARTS_OF_DAY = 6
_FACTORS = 24


class Survey:
    """`kinds` numbers each POI's category, with a last number for the unknown one."""

    def __init__(self, region: Region) -> None:
        self.region = region
        self.history = timed_history(region)
        self.trails = trails_of(region, self.history)
        self.points = points_of(region)
        self.user_count, self.poi_count = region.matrix.shape
        self.places = np.diff(self.trails.starts)
        self.kind_count = len(region.similarity) + 1
        self.kinds = (region.categories % self.kind_count).astype(np.int32)

    @cached_property
    def kind_shares(self) -> np.ndarray:
        """Each category's share of the region's visits."""
        visits = np.bincount(self.kinds, self.region.visitors, self.kind_count) + 1
        return (visits / visits.sum()).astype(np.float32)

    def by_kind(self, values: np.ndarray) -> csr_array:
        """A value for each step, by user and category."""
        steps = (values, self.kinds[self.trails.pois], self.trails.starts)
        return csr_array(steps, shape=(self.user_count, self.kind_count))

    @cached_property
    def kinds_visited(self) -> csr_array:
        return self.by_kind(np.ones_like(self.trails.weights))

    @cached_property
    def kinds_lately(self) -> csr_array:
        return self.by_kind(self.trails.recency * np.sqrt(self.trails.checkins))

    @cached_property
    def place_facts(self) -> dict[str, np.ndarray]:
        trails, visitors = self.trails, self.region.visitors
        returns = np.log(trails.checkins)
        facts = {
            "visitors": np.log(visitors + 0.5),
            "returns": self._by_place(returns),
            "returners": self._by_place(trails.checkins > 1),
            "visitors_places": self._by_place(np.log(self.places[trails.users])),
            "located": self.points.any(axis=1),
            "kind_share": np.log(self.kind_shares)[self.kinds],
            "kind_returns": self._by_kind(returns),
            "kind_visitors": self._by_kind(np.log(visitors[trails.pois])),
        }
        return _single(facts | (self._trends() if trails.timed else {}))

    @cached_property
    def user_facts(self) -> dict[str, np.ndarray]:
        trails = self.trails
        facts = {
            "user_places": np.log(self.places + 0.5),
            "user_returns": _means(trails.users, np.log(trails.checkins), self.user_count),
            "user_mainstream": _means(
                trails.users, np.log(self.region.visitors[trails.pois]), self.user_count
            ),
        }
        if trails.timed:
            ends = np.maximum(trails.starts[1:] - 1, 0)
            facts["user_days"] = np.log1p(
                (trails.hours[ends] - trails.hours[np.minimum(trails.starts[:-1], ends)]) / 24
            )
        return _single(facts)

    @cached_property
    def rhythms(self) -> tuple[np.ndarray, np.ndarray] | None:
        """For each user and each POI, how its check-ins fall in the parts of weekdays and of weekends."""
        if self.history is None:
            return None
        local = np.where(np.isfinite(self.history.local_times), self.history.local_times, self.history.times)
        days, parts = np.divmod(
            (local.astype(np.int64) - 3 * 3600) // (86400 // _PARTS_OF_DAY), _PARTS_OF_DAY
        )
        slots = parts + _PARTS_OF_DAY * ((days + 3) % 7 >= 5)
        overall = (np.bincount(slots, minlength=2 * _PARTS_OF_DAY) + 1) / (len(slots) + 2 * _PARTS_OF_DAY)

        def profiles(owners: np.ndarray, count: int) -> np.ndarray:
            counts = np.bincount(
                owners.astype(np.int64) * len(overall) + slots, minlength=count * len(overall)
            )
            counts = counts.reshape(count, -1) + 5 * overall
            return (counts / counts.sum(axis=1, keepdims=True) / np.sqrt(overall)).astype(np.float32)

        return profiles(self.history.users, self.user_count), profiles(self.history.pois, self.poi_count)

    def _circles(self, matrix, rank):
        norms = np.sqrt(np.maximum(matrix.multiply(matrix).sum(axis=1), 1e-9))
        matrix = csr_array(matrix.multiply(1 / norms[:, None]).astype(np.float32))
        basis = np.random.default_rng(0).standard_normal(
            (self.user_count, min(rank, self.user_count)), np.float32
        )
        for _ in range(4):
            basis = np.linalg.qr(matrix @ (matrix.T @ basis))[0]
        basis -= basis.mean(axis=0)
        basis /= np.linalg.norm(basis, axis=1, keepdims=True) + 1e-9
        visited = csr_array(
            (np.ones_like(self.trails.weights), self.trails.pois, self.trails.starts),
            shape=self.region.matrix.shape,
        )
        return basis, (visited.T @ basis / (self.region.visitors[:, None] + 2)).astype(np.float32)

    @cached_property
    def factors(self):
        t = self.trails
        v = self.region.visitors[t.pois]
        return self._circles(
            csr_array(
                (t.weights * (v > 1) * v**-0.25, t.pois, t.starts), shape=self.region.matrix.shape, copy=True
            ),
            _FACTORS,
        )

    @cached_property
    def kind_factors(self):
        m = self.kinds_visited.copy()
        m.sum_duplicates()
        m.data = np.sqrt(m.data) * self.kind_shares[m.indices] ** -0.1
        return self._circles(m, 12)

    def _trends(self) -> dict[str, np.ndarray]:
        """Times count by their rank among the region's, so that neither its age nor a wrong clock matters."""
        trails, levels = self.trails, np.linspace(0, 1, 65)
        moments = np.interp(trails.hours, np.quantile(trails.hours, levels), levels)
        progress = (np.arange(len(moments)) - trails.starts[trails.users] + 0.5) / self.places[trails.users]
        arrived = np.append(moments[trails.arrivals], 0)
        mean = self._by_place(moments)
        return {
            "first_arrival": arrived[trails.poi_starts[:-1]],
            "last_arrival": arrived[trails.poi_starts[1:] - 1],
            "mean_arrival": mean,
            "new_arrivals": np.log(self._by_place(moments**6)),
            "arrival_spread": np.sqrt(self._by_place((moments - mean[trails.pois]) ** 2)),
            "found_late": self._by_place(progress),
            "kind_found_late": self._by_kind(progress),
            "kind_arrivals": self._by_kind(moments**4),
        }

    def _by_place(self, values: np.ndarray) -> np.ndarray:
        return _means(self.trails.pois, values, self.poi_count)

    def _by_kind(self, values: np.ndarray) -> np.ndarray:
        return _means(self.kinds[self.trails.pois], values, self.kind_count, 20)[self.kinds]


def _means(groups: np.ndarray, values: np.ndarray, count: int, doubt: int = 1) -> np.ndarray:
    """Each group's mean, as if it had `doubt` more values at the overall mean."""
    sums = np.bincount(groups, values, count) + doubt * values.mean()
    return sums / (np.bincount(groups, minlength=count) + doubt)


def _single(facts: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name: values.astype(np.float32) for name, values in facts.items()}
