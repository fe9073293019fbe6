"""What the ranker knows about a user and a candidate."""

from itertools import chain

import numpy as np

from serendip.models.base import NO_POI
from serendip.models.plus.candidates import Candidates
from serendip.models.plus.nearness import nearness_by_row
from serendip.models.plus.survey import Facts, Survey
from serendip.models.plus.tastes import lifts, lifts_elsewhere
from serendip.models.plus.walk import SIGNALS

# The features behind each reason that a list can give.
EVIDENCE = {
    "people": ("alike", "neighbours", "most_alike", "company", "same_outing", "npmi"),
    "circle": ("kind_circle",),
    "locals": ("district_circle",),
    "nearness": ("near_walk", "near_door", "near_ride"),
    "latest": ("near_recent", "near_recent_ride", "near_last"),
    "kind": ("kind",),
    "taste": ("taste",),
    "fame": ("visitors", "light_visitors", "visitors_places", "found_first", "found_late"),
    "trend": (
        "mean_arrival",
        "new_arrivals",
        "newest_arrivals",
        "first_arrival",
        "last_arrival",
        "arrival_spread",
    ),
    "loyalty": ("returns",),
    "draw": ("draw",),
    "crowd": ("block_crowd", "district_crowd", "located"),
    "appeal": ("kind_found_late", "kind_share", "kind_returns", "kind_visitors"),
}
OF_USER = ("user_places", "user_mainstream", "user_range", "user_days", "user_idle")
FEATURES = (*chain(*EVIDENCE.values()), *OF_USER)

# Added to each of the walk's signals before its logarithm is taken.
_FLOORS = {"neighbours": 0.5, "alike": 0.02, "most_alike": 0.001, "company": 0.001, "same_outing": 0.005}
_TIMED_SIGNALS = ("company", "same_outing")
# The scale in km, and the power of recency that weighs the user's places, or 0 for their usual weights.
_NEARNESS = {
    "near_door": (0.05, 0),
    "near_walk": (0.7, 0),
    "near_ride": (5.0, 0),
    "near_recent": (0.3, 4),
    "near_recent_ride": (2.0, 4),
    "near_last": (0.5, 20),
}


def features_of(survey: Survey, found: Candidates) -> np.ndarray:
    """By user, feature and candidate. A candidate's are relative to the mean of that user's candidates.

    That makes regions of any size comparable. A feature that the region lacks the facts for is 0.
    """
    known = {name: values.take(found.pois) for name, values in survey.place_facts.items()}
    known |= {name: circles.likeness(found.users, found.pois) for name, circles in survey.circles.items()}
    known |= _of_walk(survey, found) | _of_positions(survey, found) | _of_categories(survey, found)
    features = np.zeros((len(found.users), len(FEATURES), found.pois.shape[1]), np.float32)
    for name, values in known.items():
        features[:, FEATURES.index(name)] = values
    features = relative(features, found.pois)
    for name, values in survey.user_facts.items():
        features[:, FEATURES.index(name)] = values[found.users, None]
    return features


def relative(values: np.ndarray, pois: np.ndarray) -> np.ndarray:
    """`values`, by user, feature and candidate, less their means over each user's candidates."""
    present = pois != NO_POI
    shares = (present / np.maximum(present.sum(axis=1, keepdims=True), 1)).astype(values.dtype)
    return values - values @ shares[:, :, None]


def _of_walk(survey: Survey, found: Candidates) -> Facts:
    features = {
        name: np.log(found.signals[:, index] + _FLOORS[name])
        for index, name in enumerate(SIGNALS)
        if survey.trails.timed or name not in _TIMED_SIGNALS
    }
    return features | {"npmi": np.log(np.fmax(found.npmi, -1) + 1.01)}


def _of_positions(survey: Survey, found: Candidates) -> Facts:
    trails = survey.trails
    return {
        name: np.log(nearness_by_row(trails, survey.points, found.users, found.pois, km, power) + 1e-3 * km)
        for name, (km, power) in _NEARNESS.items()
        if survey.located.any() and (trails.timed or not power)
    }


def _of_categories(survey: Survey, found: Candidates) -> Facts:
    by_kind = {
        "kind": lifts(survey, survey.kinds_visited[found.users].toarray()),
        "taste": lifts_elsewhere(survey, found.users),
    }
    kinds = survey.kinds[found.pois]
    return {name: np.log(np.take_along_axis(values, kinds, 1)) for name, values in by_kind.items()}
