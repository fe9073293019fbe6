"""Finds candidates by walking from a user's places to their other visitors, and on to where those went.

Each leg has a limit, so that a heavy user or a famous place does not make a walk long.
"""

from typing import NamedTuple

import numpy as np

from serendip.models.base import NO_POI
from serendip.models.compiled import inner, kernel
from serendip.models.plus.nearness import BLOCK_KM, nearness
from serendip.models.plus.strongest import strongest
from serendip.models.plus.trails import Trails, arrivals_around

SIGNALS = ("neighbours", "alike", "most_alike", "company")
_NEIGHBOURS, _ALIKE, _MOST_ALIKE, _COMPANY = range(len(SIGNALS))

_MAX_OWN_PLACES = np.int64(128)
_MAX_MEETINGS = 4096
_MAX_NEIGHBOURS = np.int64(400)
_MAX_THEIR_PLACES = 160
_NEARNESS_FLOOR = 0.02


class Scratch(NamedTuple):
    """One user's sums, by POI and by other user. `reached` and `met` list the rows that are in use."""

    signals: np.ndarray
    seen: np.ndarray
    reached: np.ndarray
    overlaps: np.ndarray
    met: np.ndarray


def scratch_for(allowed: np.ndarray, user_count: int) -> Scratch:
    """A guarded POI counts as seen from the start, so it is never reached."""
    return Scratch(
        np.zeros((len(allowed), len(SIGNALS)), np.float32),
        ~allowed,
        np.empty(len(allowed) + 1, np.int32),
        np.zeros((user_count, 2), np.float32),
        np.empty(user_count + 1, np.int32),
    )


@kernel
def walk(
    trails: Trails,
    points: np.ndarray,
    scratch: Scratch,
    users: np.ndarray,
    pois: np.ndarray,
    signals: np.ndarray,
) -> None:
    """Adds the most promising POIs to those in each user's row of `pois`, and gives the `signals` of all."""
    for row, user in enumerate(users):
        given, taken = _take(trails, scratch, user, pois[row])
        own = strongest(trails.weights[trails.starts[user] : trails.starts[user + 1]], _MAX_OWN_PLACES)
        met = _meet(trails, scratch, user, own)
        likeness = _likeness(trails, scratch, met)
        reached = _follow(trails, scratch, strongest(likeness, _MAX_NEIGHBOURS), likeness, taken)

        found = scratch.reached[taken:reached]
        promise = nearness(trails, points, user, found, BLOCK_KM)
        for index, poi in enumerate(found):
            promise[index] = scratch.signals[poi, _ALIKE] * (promise[index] + _NEARNESS_FLOOR)
        for column, index in enumerate(strongest(promise, np.int64(pois.shape[1] - given))):
            pois[row, given + column] = found[index]
        _hand_over(scratch, pois[row], signals[row], met, reached)


@inner
def _reach(seen: np.ndarray, reached: np.ndarray, poi: int, count: int) -> int:
    """Lists `poi` unless it has been seen, without a branch, and returns the new count."""
    reached[count] = poi
    count += not seen[poi]
    seen[poi] = True
    return count


@inner
def _take(trails: Trails, scratch: Scratch, user: int, row: np.ndarray) -> tuple[int, int]:
    """Reaches the POIs that the walk must not propose: the user's own, and those in `row` already.

    Returns the counts of the latter and of both.
    """
    given = count = 0
    for step in range(trails.starts[user], trails.starts[user + 1]):
        count = _reach(scratch.seen, scratch.reached, trails.pois[step], count)
    for poi in row:
        if poi != NO_POI:
            given, count = given + 1, _reach(scratch.seen, scratch.reached, poi, count)
    return given, count


@inner
def _meet(trails: Trails, scratch: Scratch, user: int, own: np.ndarray) -> int:
    """Sums the overlap with each other visitor of the user's places, and how near in time they first came.

    At a crowded place it meets those who arrived nearest in time. Returns how many it met.
    """
    met, limit = 0, _MAX_MEETINGS // max(len(own), 8)
    for offset in own:
        step = trails.starts[user] + offset
        rarity = (trails.poi_starts[trails.pois[step] + 1] - trails.poi_starts[trails.pois[step]]) ** -0.3
        first, end = arrivals_around(trails, step, limit)
        for arrival in range(first, end):
            other = trails.arrival_users[arrival]
            if other != user:
                hours_apart = abs(trails.arrival_hours[arrival] - trails.hours[step])
                scratch.met[met] = other
                met += scratch.overlaps[other, 0] == 0
                scratch.overlaps[other, 0] += rarity * trails.weights[step]
                scratch.overlaps[other, 1] += rarity / (1 + hours_apart)
    return met


@kernel
def _likeness(trails: Trails, scratch: Scratch, met: int) -> np.ndarray:
    """Each overlap over the root of the other's number of places, scaled so that the largest is 1."""
    likeness, largest = np.empty(met, np.float32), 0.0
    for index, other in enumerate(scratch.met[:met]):
        places = trails.starts[other + 1] - trails.starts[other]
        likeness[index] = scratch.overlaps[other, 0] / np.sqrt(places + 5)
        largest = max(largest, likeness[index])
    for index in range(met):
        likeness[index] /= largest
    return likeness


@inner
def _follow(trails: Trails, scratch: Scratch, chosen: np.ndarray, likeness: np.ndarray, reached: int) -> int:
    """Adds the chosen neighbours' votes to their latest places, and returns the count of reached."""
    for index in chosen:
        other, alike = scratch.met[index], likeness[index]
        end, company = trails.starts[other + 1], scratch.overlaps[other, 1] ** 2
        for step in range(max(trails.starts[other], end - _MAX_THEIR_PLACES), end):
            poi = trails.pois[step]
            reached = _reach(scratch.seen, scratch.reached, poi, reached)
            scratch.signals[poi, _NEIGHBOURS] += np.float32(1)
            scratch.signals[poi, _ALIKE] += alike
            scratch.signals[poi, _MOST_ALIKE] += alike * alike * alike
            scratch.signals[poi, _COMPANY] += company
    return reached


@inner
def _hand_over(scratch: Scratch, pois: np.ndarray, signals: np.ndarray, met: int, reached: int) -> None:
    """Copies out the signals of `pois`, and clears the scratch for the next user."""
    for signal in range(len(signals)):
        for column, poi in enumerate(pois):
            signals[signal, column] = 0 if poi == NO_POI else scratch.signals[poi, signal]
    for poi in scratch.reached[:reached]:
        scratch.seen[poi] = False
        for signal in range(len(signals)):
            scratch.signals[poi, signal] = 0
    for other in scratch.met[:met]:
        scratch.overlaps[other, 0] = scratch.overlaps[other, 1] = 0
