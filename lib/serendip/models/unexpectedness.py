"""The mean NPMI of a POI with a user's POIs (DISCOVERY, Eq. 2 and 4)."""

import numpy as np

from serendip.models.base import NO_POI
from serendip.models.compiled import inlined, kernel
from serendip.models.visits import Visits, pois_of, visitors_of

_END = -1


@kernel
def mean_npmi(visits: Visits, users: np.ndarray, pois: np.ndarray) -> np.ndarray:
    """For each POI in each user's row of `pois`, none of which that user has visited.

    It goes POI by POI, so that co-visits are counted once for all the users who ask about a POI.
    """
    poi_count, user_count = len(visits.poi_starts) - 1, len(visits.user_starts) - 1
    log_share = np.empty(user_count + 1)
    for count in range(1, user_count + 1):
        log_share[count] = np.log(count / user_count)
    means = np.full(pois.size, np.nan)
    covisitors = np.zeros(poi_count, np.uint32)
    first_cell, next_cell = _cells_by_poi(pois, poi_count)
    for poi in range(poi_count):
        cell = first_cell[poi]
        if cell == _END:
            continue
        steps = _count_covisitors(visits, poi, covisitors)
        while cell != _END:
            means[cell] = _mean(visits, poi, users[cell // pois.shape[1]], covisitors, log_share)
            cell = next_cell[cell]
        _clear(visits, poi, covisitors, steps)
    return means.reshape(pois.shape)


@inlined
def _cells_by_poi(pois: np.ndarray, poi_count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each POI, a linked list of the cells of `pois` that hold it."""
    first_cell, next_cell = np.full(poi_count, _END, np.int32), np.empty(pois.size, np.int32)
    for cell, poi in enumerate(pois.ravel()):
        if poi != NO_POI:
            next_cell[cell], first_cell[poi] = first_cell[poi], cell
    return first_cell, next_cell


@inlined
def _count_covisitors(visits: Visits, poi: int, covisitors: np.ndarray) -> int:
    steps = 0
    for visitor in visitors_of(visits, poi):
        theirs = pois_of(visits, visitor)
        steps += len(theirs)
        for other in theirs:
            covisitors[other] += 1
    return steps


@inlined
def _mean(visits: Visits, poi: int, user: int, covisitors: np.ndarray, log_share: np.ndarray) -> float:
    """The user has not been to `poi`, so no pair is co-visited by everyone and no divisor is zero."""
    starts = visits.poi_starts
    log_poi = log_share[starts[poi + 1] - starts[poi]]
    own = pois_of(visits, user)
    total = 0.0
    for other in own:
        if covisitors[other]:
            total += (log_poi + log_share[starts[other + 1] - starts[other]]) / log_share[covisitors[other]]
    # NPMI is log p(i)p(j) / log p(i, j) - 1, and -1 alone for a pair that nobody co-visited.
    return total / len(own) - 1


@inlined
def _clear(visits: Visits, poi: int, covisitors: np.ndarray, steps: int) -> None:
    if steps * 16 > len(covisitors):
        covisitors[:] = 0
        return
    for visitor in visitors_of(visits, poi):
        for other in pois_of(visits, visitor):
            covisitors[other] = 0
