"""The mean NPMI of a POI with a user's POIs (DISCOVERY, Eq. 2 and 4)."""

import numpy as np

from serendip.models.base import NO_POI
from serendip.models.compiled import inlined, inner, kernel
from serendip.models.visits import Visits, pois_of, visitors_of

_END = -1


@kernel
def mean_npmi(visits: Visits, users: np.ndarray, pois: np.ndarray) -> np.ndarray:
    """For each POI in each user's row of `pois`, none of which that user has visited.

    It goes POI by POI, so that co-visits are counted once for all the users who ask about a POI.
    """
    poi_count, user_count = len(visits.poi_starts) - 1, len(visits.user_starts) - 1
    log_pois, inverse_logs = _logarithms(visits.poi_starts, user_count)
    means = np.full(pois.size, np.nan)
    covisitors = np.zeros(poi_count, np.uint32)
    first_cell, next_cell = _cells_by_poi(pois, poi_count)
    for poi in range(poi_count):
        cell = first_cell[poi]
        if cell == _END:
            continue
        steps = _count_covisitors(visits, poi, covisitors)
        while cell != _END:
            own = pois_of(visits, users[cell // pois.shape[1]])
            means[cell] = _mean(own, log_pois[poi], log_pois, covisitors, inverse_logs)
            cell = next_cell[cell]
        _clear(visits, poi, covisitors, steps)
    return means.reshape(pois.shape)


@inlined
def _logarithms(poi_starts: np.ndarray, user_count: int) -> tuple[np.ndarray, np.ndarray]:
    """log p(i) for each POI, and 1 / log p(i, j) for each number of co-visitors.

    The latter is 0 for none, which makes NPMI -1. All users cannot be co-visitors: one is asking.
    """
    logs, inverse_logs = np.zeros(user_count + 1), np.zeros(user_count + 1)
    for count in range(1, user_count):
        logs[count] = np.log(count / user_count)
        inverse_logs[count] = 1 / logs[count]
    log_pois = np.empty(len(poi_starts) - 1)
    for poi in range(len(log_pois)):
        log_pois[poi] = logs[poi_starts[poi + 1] - poi_starts[poi]]
    return log_pois, inverse_logs


@inlined
def _cells_by_poi(pois: np.ndarray, poi_count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each POI, a linked list of the cells of `pois` that hold it."""
    first_cell, next_cell = np.full(poi_count, _END, np.int32), np.empty(pois.size, np.int32)
    for cell, poi in enumerate(pois.ravel()):
        if poi != NO_POI:
            next_cell[cell], first_cell[poi] = first_cell[poi], cell
    return first_cell, next_cell


@inner
def _count_covisitors(visits: Visits, poi: int, covisitors: np.ndarray) -> int:
    steps = 0
    for visitor in visitors_of(visits, poi):
        theirs = pois_of(visits, visitor)
        steps += len(theirs)
        for other in theirs:
            covisitors[other] += 1
    return steps


@inner
def _mean(
    own: np.ndarray, log_poi: float, log_pois: np.ndarray, covisitors: np.ndarray, inverse_logs: np.ndarray
) -> float:
    """NPMI is log p(i)p(j) / log p(i, j) - 1."""
    total = 0.0
    for other in own:
        total += (log_poi + log_pois[other]) * inverse_logs[covisitors[other]]
    return total / len(own) - 1


@inner
def _clear(visits: Visits, poi: int, covisitors: np.ndarray, steps: int) -> None:
    if steps * 16 > len(covisitors):
        covisitors[:] = 0
        return
    for visitor in visitors_of(visits, poi):
        for other in pois_of(visits, visitor):
            covisitors[other] = 0
