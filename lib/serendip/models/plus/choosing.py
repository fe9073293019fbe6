"""Turns scored candidates into a list that is varied in kind and within easy reach."""

import numpy as np

from serendip.models.base import NO_POI
from serendip.models.compiled import kernel
from serendip.models.plus.survey import Survey

# Each at `adventure` = 1, in the logarithm of a score.
_FAME_PENALTY = 0.6
_REPEAT_PENALTY = 0.6
_REACH_PENALTY = 0.5
_REACH_KM = 5
_FAVOURITES = 16


def tilts(survey: Survey, pois: np.ndarray, likely: np.ndarray, adventure: float) -> dict[str, np.ndarray]:
    """What each candidate loses for being famous, and for lying far from the user's likeliest ones."""
    return {
        "fame": -adventure * _FAME_PENALTY * survey.place_facts["visitors"][pois],
        "reach": -_REACH_PENALTY * np.log1p(_km_from_centre(survey.points[pois], likely) / _REACH_KM),
    }


def repeat_penalties(survey: Survey, adventure: float) -> np.ndarray:
    """What a candidate loses once its category is in the list. An unknown category is no repeat."""
    return np.append(np.full(survey.kind_count - 1, adventure * _REPEAT_PENALTY), 0)


def _km_from_centre(points: np.ndarray, likely: np.ndarray) -> np.ndarray:
    """The centre is the favourite that is nearest to the other favourites."""
    rows = np.arange(len(points))[:, None]
    best = np.argsort(-likely, axis=1, kind="stable")[:, :_FAVOURITES]
    favourites, real = points[rows, best], np.isfinite(likely[rows, best])
    apart = (np.linalg.norm(favourites[:, :, None] - favourites[:, None], axis=3) * real[:, None]).sum(axis=2)
    centres = favourites[rows, np.where(real, apart, np.inf).argmin(axis=1)[:, None]]
    known = points.any(axis=2) & centres.any(axis=2)
    return np.where(known, np.linalg.norm(points - centres, axis=2), _REACH_KM)


@kernel
def choose(
    scores: np.ndarray, kinds: np.ndarray, penalties: np.ndarray, top_n: int
) -> tuple[np.ndarray, np.ndarray]:
    """The columns of each row's best `top_n`, and their scores when they were chosen.

    The first choice of a kind costs the others of that kind its entry in `penalties`. A score of minus
    infinity is never chosen, and ties go to the first column.
    """
    columns = np.empty((len(scores), top_n), np.int32)
    chosen = np.empty((len(scores), top_n))
    for row in range(len(scores)):
        left = scores[row].copy()
        for rank in range(top_n):
            best, highest = NO_POI, -np.inf
            for column in range(len(left)):
                if left[column] > highest:
                    best, highest = column, left[column]
            columns[row, rank], chosen[row, rank] = best, highest
            if best == NO_POI:
                continue
            kind, repeated = kinds[row, best], False
            for earlier in columns[row, :rank]:
                repeated |= kinds[row, earlier] == kind
            for column in range(0 if repeated else len(left)):
                left[column] -= penalties[kind] * (kinds[row, column] == kind)
            left[best] = -np.inf
    return columns, chosen
