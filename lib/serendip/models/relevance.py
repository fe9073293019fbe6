"""The POIs that a user's neighbours visited (DISCOVERY, Eq. 1), a few at a time in the order of rank."""

from typing import NamedTuple

import numpy as np

from serendip.models.base import NO_POI
from serendip.models.compiled import inlined, inner, kernel, lowest_bit, words_for
from serendip.models.neighbours import find_neighbours, new_counters, visitors_among
from serendip.models.novelty import Novelties, novelty_of
from serendip.models.thresholds import NOVEL_FROM
from serendip.models.visits import Visits, pois_of, visitors_of

# About what it costs to gather from one neighbour, in the steps that `_scan` counts.
_STEPS_PER_NEIGHBOUR = 32


class Eligible(NamedTuple):
    """The POIs that may be listed: those still `open`, and if `novel_only`, novel to the user."""

    open: np.ndarray
    novel_only: bool
    novelties: Novelties


@kernel
def relevant_pois(
    visits: Visits, eligible: Eligible, alpha: int, users: np.ndarray, starts: np.ndarray, count: int
) -> np.ndarray:
    """For each user, the first `count` eligible and relevant POIs from the number in `starts` on.

    Many neighbours have been to most popular POIs, so trying those in turn ends soon. A few neighbours'
    POIs are quicker to gather. It scans until that has cost as much as gathering would.
    """
    found = np.full((len(users), count), NO_POI, np.int32)
    counters = new_counters(visits, alpha)
    neighbours = counters[-1]
    marks = np.zeros(words_for(len(eligible.open)), np.int64)
    for row, user in enumerate(users):
        budget = find_neighbours(visits, user, alpha, counters) * _STEPS_PER_NEIGHBOUR
        if not budget:
            continue
        closed = _close(eligible.open, pois_of(visits, user))
        start, filled = _scan(visits, eligible, user, neighbours, starts[row], budget, found[row])
        if filled < count:
            end = _gather(visits, eligible, user, neighbours, start, count - filled, marks)
            _take_marked(marks, start, end, found[row, filled:])
        for poi in closed:
            eligible.open[poi] = True
    return found


@inlined
def _close(is_open: np.ndarray, pois: np.ndarray) -> np.ndarray:
    closed, count = np.empty(len(pois), np.uint32), 0
    for poi in pois:
        closed[count] = poi
        count += is_open[poi]
        is_open[poi] = False
    return closed[:count]


@inlined
def _is_eligible(visits: Visits, eligible: Eligible, user: int, poi: int) -> bool:
    if not eligible.open[poi]:
        return False
    return not eligible.novel_only or novelty_of(eligible.novelties, visits, user, poi) >= NOVEL_FROM


@inner
def _scan(
    visits: Visits,
    eligible: Eligible,
    user: int,
    neighbours: np.ndarray,
    poi: int,
    budget: int,
    found: np.ndarray,
) -> tuple[int, int]:
    """Tries POIs in turn. Returns the first that it did not try, and how many it found."""
    filled = 0
    while poi < len(eligible.open) and filled < len(found) and budget > 0:
        budget -= 1
        if _is_eligible(visits, eligible, user, poi):
            budget -= min(len(visitors_of(visits, poi)), len(neighbours) // 4)
            if visitors_among(visits, poi, neighbours):
                found[filled] = poi
                filled += 1
        poi += 1
    return poi, filled


@inner
def _gather(
    visits: Visits,
    eligible: Eligible,
    user: int,
    neighbours: np.ndarray,
    start: int,
    count: int,
    marks: np.ndarray,
) -> int:
    """Marks the neighbours' POIs from `start` on, and returns a number past the last mark.

    Once one neighbour has given `count` POIs, none with a higher number can be among the first `count`.
    """
    horizon, end = len(eligible.open), start
    for index, word in enumerate(neighbours):
        while word:
            given = 0
            for poi in pois_of(visits, index * 64 + lowest_bit(word)):
                if poi >= horizon:
                    break
                if poi >= start and _is_eligible(visits, eligible, user, poi):
                    marks[poi >> 6] |= 1 << (poi & 63)
                    end = max(end, poi + 1)
                    given += 1
                    if given == count:
                        horizon = poi
            word &= word - 1
    return end


@inlined
def _take_marked(marks: np.ndarray, start: int, end: int, found: np.ndarray) -> None:
    """Moves the lowest marked POIs to `found`, and clears every mark."""
    filled = 0
    for index in range(start >> 6, words_for(end)):
        word, marks[index] = marks[index], 0
        while word and filled < len(found):
            found[filled] = index * 64 + lowest_bit(word)
            filled += 1
            word &= word - 1
