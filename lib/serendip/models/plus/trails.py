"""Each user's places in the order of discovery, and each place's visitors in the order of arrival."""

from typing import NamedTuple

import numpy as np

from serendip.models.compiled import inlined
from serendip.models.region import History, Region

# A place's recency is a half when the user has been to this many others since.
_RECENT_PLACES = 10


class Trails(NamedTuple):
    """A step is one user at one POI. The arrays from `users` to `arrival_of` have an entry for each step.

    `hours` and `last_hours` date the first and last visit, counting up to 0 at the region's last check-in.
    `recency` is 1 for the user's latest place, and `weights` says how much a place tells about the user.
    Arrivals are the same steps by POI and time, and `arrival_of` gives each step's position among them.
    """

    timed: bool
    starts: np.ndarray
    users: np.ndarray
    pois: np.ndarray
    checkins: np.ndarray
    hours: np.ndarray
    last_hours: np.ndarray
    recency: np.ndarray
    weights: np.ndarray
    arrival_of: np.ndarray
    arrival_steps: np.ndarray
    arrival_users: np.ndarray
    arrival_hours: np.ndarray
    poi_starts: np.ndarray


def timed_history(region: Region) -> History | None:
    """The check-ins that have a time, or None if no two times differ."""
    if region.history is None:
        return None
    known = np.isfinite(region.history.times)
    history = region.history if known.all() else History(*(column[known] for column in region.history))
    return history if known.any() and np.ptp(history.times) > 0 else None


def trails_of(region: Region) -> Trails:
    matrix, history = region.matrix, timed_history(region)
    starts = matrix.indptr.astype(np.int64)
    users = np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(starts))
    first, last = _first_and_last(region, users, history)
    recency = np.ones(len(users), np.float32)
    if history is not None:
        places_since = starts[users + 1] - 1 - np.arange(len(users))
        recency[_ordered(users, last)] = 1 / (1 + places_since / _RECENT_PLACES)
    order = _ordered(users, first)
    pois, checkins = matrix.indices[order].astype(np.int32), matrix.data[order].astype(np.float32)
    first, last, recency = first[order], last[order], recency[order]
    arrivals = _ordered(pois, first).astype(np.int32)
    arrival_of = np.empty_like(arrivals)
    arrival_of[arrivals] = np.arange(len(arrivals))
    hours, last_hours = (((times - last.max()) / 3600).astype(np.float32) for times in (first, last))
    weights = (0.25 + recency) * (1 + np.log(checkins) / 2)
    steps = (users, pois, checkins, hours, last_hours, recency, weights, arrival_of)
    by_arrival = (arrivals, users[arrivals], hours[arrivals])
    return Trails(history is not None, starts, *steps, *by_arrival, region.visits.poi_starts)


@inlined
def arrivals_around(trails: Trails, step: int, limit: int) -> tuple[int, int]:
    """The range of the `limit` arrivals at the step's POI that are nearest to its own in order."""
    first, end = trails.poi_starts[trails.pois[step]], trails.poi_starts[trails.pois[step] + 1]
    first = max(first, min(trails.arrival_of[step] - limit // 2, end - limit))
    return first, min(first + limit, end)


def still_active(trails: Trails) -> float:
    """How late in the region's history its users were last seen, from 0 to 1, weighted by their check-ins.

    It tells a cut at one moment, after which trends go on, from a cut in each user's own history.
    """
    last_seen = np.full(len(trails.starts) - 1, -np.inf, np.float32)
    np.maximum.at(last_seen, trails.users, trails.last_hours)
    moments = np.searchsorted(np.sort(trails.last_hours), last_seen) / len(trails.users)
    return float(np.average(moments[trails.users], weights=trails.checkins))


def _first_and_last(region: Region, users: np.ndarray, history: History | None) -> np.ndarray:
    """The seconds from the region's first check-in to each pair's first and last. 0 if it has no time."""
    times = np.zeros((2, len(users)), np.int64)
    if history is not None:
        width = np.int64(region.matrix.shape[1])
        pairs = np.searchsorted(users * width + region.matrix.indices, history.users * width + history.pois)
        seconds = (history.times - history.times.min()).astype(np.int64)
        np.maximum.at(times[1], pairs, seconds)
        times[0] = times[1]
        np.minimum.at(times[0], pairs, seconds)
    return times


def _ordered(groups: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    return np.argsort(groups * np.int64(seconds.max(initial=0) + 1) + seconds, kind="stable")
