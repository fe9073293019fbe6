import numpy as np
import pytest
from scipy.sparse import csr_array

from serendip.models.region import History, Region

HOUR, DAY = 3600, 86400


def _region(checkins, coordinates=None, guarded=(), utc_offset=0):
    """`checkins` are (user, POI, local hour), with ids that count from 0. POI `i` is `region.id_order[i]`."""
    users, ids, hours = np.array(checkins).T
    order = np.argsort(-np.bincount(ids), kind="stable")
    numbers = np.argsort(order).astype(np.int32)
    if coordinates is None:
        coordinates = np.random.default_rng(0).normal((60, 24), 0.005, (len(order), 2))
    local_times = (19_000 + np.arange(len(users))) * DAY + hours * HOUR
    rows = np.argsort(users, kind="stable")
    cells = users[rows].astype(np.int32), numbers[ids[rows]]
    return Region(
        csr_array((np.ones(len(users), np.int64), cells)),
        ~np.isin(order, guarded),
        numbers,
        (order % 3).astype(np.int32),
        np.identity(3),
        1,
        np.array(coordinates, float)[order],
        History(*cells, local_times[rows] - utc_offset * HOUR, local_times[rows]),
    )


def _random_checkins(users=40, pois=90, seed=0):
    """Skewed, with revisits. Every user and every POI has a check-in."""
    rng = np.random.default_rng(seed)
    pairs = [(index % users, index % pois) for index in range(max(users, pois))]
    pairs += zip(rng.integers(users, size=12 * users), pois * rng.random(12 * users) ** 3, strict=True)
    return [(user, int(poi), rng.integers(24)) for user, poi in pairs]


@pytest.fixture
def region_of():
    return _region


@pytest.fixture
def random_checkins():
    return _random_checkins
