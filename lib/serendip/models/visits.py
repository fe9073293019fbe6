"""Who went where, in the form that compiled kernels read."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from serendip.models.compiled import inlined, kernel, words_for

NO_BITSET = -1


class Visits(NamedTuple):
    """The incidence by user and by POI, each row ascending. Popular POIs' visitors are bitsets as well."""

    user_starts: np.ndarray
    user_pois: np.ndarray
    poi_starts: np.ndarray
    poi_users: np.ndarray
    bitset_rows: np.ndarray
    bitsets: np.ndarray


def index_visits(matrix: csr_array) -> Visits:
    by_poi = matrix.tocsc()
    poi_starts, poi_users = by_poi.indptr.astype(np.int64), by_poi.indices.astype(np.uint32)
    words = words_for(matrix.shape[0])
    # From here on, four words at a time are quicker than one visitor at a time.
    popular = np.flatnonzero(np.diff(poi_starts) >= max(words // 4, 3))
    rows = np.full(matrix.shape[1], NO_BITSET, np.int32)
    rows[popular] = np.arange(len(popular))
    bitsets = _bitsets(poi_starts, poi_users, popular, words)
    user_starts, user_pois = matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32)
    return Visits(user_starts, user_pois, poi_starts, poi_users, rows, bitsets)


@inlined
def pois_of(visits: Visits, user: int) -> np.ndarray:
    return visits.user_pois[visits.user_starts[user] : visits.user_starts[user + 1]]


@inlined
def visitors_of(visits: Visits, poi: int) -> np.ndarray:
    return visits.poi_users[visits.poi_starts[poi] : visits.poi_starts[poi + 1]]


@kernel
def _bitsets(starts: np.ndarray, users: np.ndarray, pois: np.ndarray, words: int) -> np.ndarray:
    bitsets = np.zeros((len(pois), words), np.int64)
    for row, poi in enumerate(pois):
        for user in users[starts[poi] : starts[poi + 1]]:
            bitsets[row, user >> 6] |= 1 << (user & 63)
    return bitsets
