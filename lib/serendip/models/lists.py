"""Operations on lists: a row for each user, ending in `NO_POI` where it is short."""

import numpy as np

from serendip.models.base import NO_POI
from serendip.models.compiled import kernel
from serendip.models.visits import Visits, pois_of


def empty_lists(users: np.ndarray, top_n: int) -> np.ndarray:
    return np.full((len(users), top_n), NO_POI, np.int32)


def values_at(lists: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The value of each listed POI, and NaN past a list's end."""
    return np.append(values, np.nan)[lists]


@kernel
def extend(lists: np.ndarray, rows: np.ndarray, lengths: np.ndarray, additions: np.ndarray) -> None:
    """Appends the POIs of each row of `additions` to the list in `rows`, while there is room."""
    for index, row in enumerate(rows):
        for poi in additions[index]:
            if poi != NO_POI and lengths[row] < lists.shape[1]:
                lists[row, lengths[row]] = poi
                lengths[row] += 1


@kernel
def fill(lists: np.ndarray, visits: Visits, users: np.ndarray, ranking: np.ndarray) -> None:
    """Fills each short list from `ranking`, passing over what the user has visited or is listed already."""
    taken_by = np.full(len(visits.poi_starts) - 1, -1, np.int32)
    for row, user in enumerate(users):
        if lists[row, -1] != NO_POI:
            continue
        for poi in pois_of(visits, user):
            taken_by[poi] = user
        length = 0
        while lists[row, length] != NO_POI:
            taken_by[lists[row, length]] = user
            length += 1
        for poi in ranking:
            if taken_by[poi] != user:
                lists[row, length] = poi
                length += 1
                if length == lists.shape[1]:
                    break


@kernel
def count_faults(lists: np.ndarray, visits: Visits, users: np.ndarray, allowed: np.ndarray) -> int:
    """How many entries are guarded, visited, listed twice or come after a gap."""
    taken_by = np.full(len(allowed), -1, np.int32)
    faults = 0
    for row, user in enumerate(users):
        for poi in pois_of(visits, user):
            taken_by[poi] = user
        ended = False
        for poi in lists[row]:
            if poi == NO_POI:
                ended = True
            else:
                faults += ended or not allowed[poi] or taken_by[poi] == user
                taken_by[poi] = user
    return faults


@kernel
def contained(lists: np.ndarray, starts: np.ndarray, pois: np.ndarray, poi_count: int) -> np.ndarray:
    """Whether each listed POI is in the same row of the sparse matrix with `starts` and `pois`."""
    owner = np.full(poi_count, -1, np.int32)
    found = np.zeros(lists.shape, np.bool_)
    for row in range(len(lists)):
        for poi in pois[starts[row] : starts[row + 1]]:
            owner[poi] = row
        for column, poi in enumerate(lists[row]):
            found[row, column] = poi != NO_POI and owner[poi] == row
    return found
