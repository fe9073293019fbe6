"""The places that others found just before or after the ones that a user knows."""

import numpy as np

from serendip.models.compiled import inner, kernel
from serendip.models.plus.strongest import strongest
from serendip.models.plus.trails import Trails, arrivals_around

_MAX_OWN_PLACES = np.int64(48)
_MAX_MEETINGS = 2048
_MAX_STEPS_APART = 5
_BACKWARDS = 0.4


@kernel
def sequels(trails: Trails, columns: np.ndarray, users: np.ndarray, pois: np.ndarray) -> np.ndarray:
    """By user, sum and candidate: how often it was found next to the user's places, and after their latest.

    `columns` is scratch: zeros, one for each POI and a last for `NO_POI`. Column 0 takes all other POIs.
    """
    sums = np.zeros((len(users), 2, pois.shape[1] + 1), np.float32)
    for row, user in enumerate(users):
        for column, poi in enumerate(pois[row]):
            columns[poi] = column + 1
        own = strongest(trails.weights[trails.starts[user] : trails.starts[user + 1]], _MAX_OWN_PLACES)
        for offset in own:
            _trace(
                trails, columns, trails.starts[user] + offset, _MAX_MEETINGS // max(len(own), 8), sums[row]
            )
        for poi in pois[row]:
            columns[poi] = 0
    return sums[:, :, 1:]


@inner
def _trace(trails: Trails, columns: np.ndarray, step: int, limit: int, sums: np.ndarray) -> None:
    """Follows the trails of up to `limit` visitors of the step's POI, a little way in both directions."""
    first, end = arrivals_around(trails, step, limit)
    usual, latest = trails.weights[step] / (end - first + 5), trails.recency[step] ** 8 / (end - first + 5)
    for theirs in trails.arrival_steps[first:end]:
        if theirs == step:
            continue
        start, stop = trails.starts[trails.users[theirs]], trails.starts[trails.users[theirs] + 1]
        for other in range(max(start, theirs - _MAX_STEPS_APART), min(stop, theirs + _MAX_STEPS_APART + 1)):
            column, closeness = columns[trails.pois[other]], 1 / max(abs(other - theirs), 1)
            sums[0, column] += usual * closeness
            sums[1, column] += latest * closeness * (1 if other > theirs else _BACKWARDS)
