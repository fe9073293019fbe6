"""How a list leans away from the merely likely: to the less obvious, the overlooked and the within reach."""

from typing import NamedTuple

import numpy as np

from serendip.models.plus.candidates import Candidates
from serendip.models.plus.survey import Survey

# Each is at a setting of 1, and is added to the logarithm of a score.
_OBVIOUS = -1.1
_BEST_MATCH = 1.0
_FAR = -1.1
_REPEAT = -0.2

_OBVIOUS_PLACES = 20
_FAVOURITES = 16
_REACH_KM = 5
# A user with so many places gets half of each of the first three tilts. A newcomer has yet to see the
# obvious places, and has no part of the region yet.
_SEASONED_PLACES = np.array([6, 20, 20])


class Leaning(NamedTuple):
    """The model's settings that act after the ranker."""

    adventure: float
    receptiveness: float
    compactness: float
    gives_way: bool

    def adventures(self, survey: Survey, users: np.ndarray) -> np.ndarray:
        """A column with each user's own `adventure`: up to twice the setting, or as little as none."""
        openness = survey.receptiveness[users] if self.receptiveness else np.zeros(len(users))
        return np.minimum(self.adventure * (1 + self.receptiveness * (2 * openness[:, None] - 1)), 1)


def tilts_of(
    survey: Survey, found: Candidates, likely: np.ndarray, bars: np.ndarray, leaning: Leaning
) -> np.ndarray:
    """By user, tilt and candidate: for being obvious, for reaching the POI's bar, and for lying far out."""
    obvious = np.zeros(found.pois.shape, bool)
    np.put_along_axis(obvious, found.famous[:, :_OBVIOUS_PLACES], True, 1)
    far = np.log1p(_km_from_centre(survey, found, likely) / _REACH_KM)
    adventures = leaning.adventures(survey, found.users)
    tilts = [
        adventures * _OBVIOUS * obvious,
        adventures * _BEST_MATCH * (likely >= bars[found.pois]),
        leaning.compactness * _FAR * far,
    ]
    seasoning = 1 - 1 / (1 + (survey.places[found.users, None] / _SEASONED_PLACES) ** 2)
    return (np.stack(tilts, axis=1) * seasoning[:, :, None]).astype(np.float32)


def repeat_tilts(survey: Survey, found: Candidates, leaning: Leaning) -> np.ndarray:
    """What each candidate loses once its category is in the list. An unknown category is no repeat."""
    return leaning.adventures(survey, found.users) * _REPEAT * survey.categorised[found.pois]


def _km_from_centre(survey: Survey, found: Candidates, likely: np.ndarray) -> np.ndarray:
    """The centre is the one of the user's likeliest candidates that is nearest to the others of them."""
    located, points = survey.located.take(found.pois), survey.points.take(found.pois, axis=0)
    usable, rows = found.eligible & located, np.arange(len(points))[:, None]
    best = np.argpartition(np.where(usable, -likely, np.inf), _FAVOURITES, axis=1)[:, :_FAVOURITES]
    best.sort(axis=1)
    favourites, real = points[rows, best], usable[rows, best]
    apart = (_lengths(favourites[:, :, None] - favourites[:, None]) * real[:, None]).sum(axis=2)
    centres = favourites[rows, np.where(real, apart, np.inf).argmin(axis=1)[:, None]]
    return np.where(located & real.any(axis=1, keepdims=True), _lengths(points - centres), _REACH_KM)


def _lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(vectors[..., 0] ** 2 + vectors[..., 1] ** 2 + vectors[..., 2] ** 2)
