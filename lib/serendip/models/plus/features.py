"""What the ranker knows about a user and a candidate."""

from itertools import chain

import numpy as np

from serendip.models.plus.candidates import Candidates
from serendip.models.plus.nearness import nearness_by_row
from serendip.models.plus.survey import Survey
from serendip.models.plus.tastes import lifts, lifts_elsewhere
from serendip.models.plus.walk import SIGNALS

Features = dict[str, np.ndarray]

# The features behind each reason that a list can give.
EVIDENCE = {
    "people": ("alike", "neighbours", "most_alike", "company", "lately", "npmi", "factors"),
    "outings": ("same_outing", "same_spell"),
    "nearness": (
        "near_walk",
        "near_door",
        "near_block",
        "near_ride",
        "near_recent",
        "near_recent2",
        "near_haunts",
        "near_haunts2",
    ),
    "kind": ("kind", "kind_lately", "novelty", "kind_factors"),
    "taste": ("taste",),
    "rhythm": ("rhythms",),
    "fame": ("visitors", "visitors_places"),
    "trend": (
        "new_arrivals",
        "first_arrival",
        "last_arrival",
        "mean_arrival",
        "arrival_spread",
        "found_late",
    ),
    "loyalty": ("returns", "returners"),
    "appeal": ("kind_found_late", "kind_share", "kind_returns", "kind_visitors", "kind_arrivals"),
}
_CONTEXT = ("located", "user_places", "user_returns", "user_mainstream", "user_days")
FEATURES = (*chain(*EVIDENCE.values()), *_CONTEXT)

# Added to each of the walk's signals before its logarithm is taken.
_FLOORS = dict(zip(SIGNALS, (0.5, 0.02, 0.001, 0.001, 0.01, 0.005, 0.05), strict=True))
_TIMED_SIGNALS = ("company", "lately", "same_outing", "same_spell")


def features_of(survey: Survey, found: Candidates) -> Features:
    """Those that the region has the facts for, each with a row for each user."""
    features = {name: values[found.pois] for name, values in survey.place_facts.items()}
    features |= {name: values[found.users, None] for name, values in survey.user_facts.items()}
    features |= _of_walk(survey, found)
    for n in ("rhythms", "factors", "kind_factors"):
        if (p := getattr(survey, n)) is not None:
            features[n] = (p[1][found.pois] @ p[0][found.users, :, None])[..., 0]
    if survey.points.any():
        features |= _of_positions(survey, found)
    if (survey.region.categories >= 0).any():
        features |= _of_categories(survey, found)
    return features


def _of_walk(survey: Survey, found: Candidates) -> Features:
    features = {
        name: np.log(found.signals[:, index] + _FLOORS[name])
        for index, name in enumerate(SIGNALS)
        if survey.trails.timed or name not in _TIMED_SIGNALS
    }
    return features | {"npmi": np.log(np.nan_to_num(found.npmi) + 1.01)}


def _of_positions(survey: Survey, found: Candidates) -> Features:
    t = survey.trails
    return {
        name: np.log(nearness_by_row(t, weights, survey.points, found.users, found.pois, km) + 1e-3 * km)
        for name, weights, km in (
            ("near_door", t.weights, 0.05),
            ("near_block", t.weights, 0.25),
            ("near_walk", t.weights, 1.0),
            ("near_ride", t.weights, 5.0),
            ("near_recent", t.recency**4, 0.3),
            ("near_recent2", t.recency**4, 2.0),
            ("near_haunts", t.checkins, 0.3),
            ("near_haunts2", t.checkins**2, 2.0),
        )
    }


def _of_categories(survey: Survey, found: Candidates) -> Features:
    by_kind = {
        "kind": lifts(survey, survey.kinds_visited[found.users].toarray()),
        "kind_lately": lifts(survey, survey.kinds_lately[found.users].toarray()),
        "taste": lifts_elsewhere(survey, found.users),
    }
    kinds = survey.kinds[found.pois]
    features = {name: np.log(np.take_along_axis(values, kinds, 1)) for name, values in by_kind.items()}
    return features | {"novelty": np.nan_to_num(found.novelty, nan=0.7)}
