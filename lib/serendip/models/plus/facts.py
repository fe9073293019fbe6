"""The features of a place alone and of a user alone, as far as the region has the data for them."""

import numpy as np

from serendip.models.plus.nearness import cells_of
from serendip.models.plus.survey import Survey
from serendip.models.plus.trails import still_active

Facts = dict[str, np.ndarray]

_FORTNIGHT_HOURS = 14 * 24
_CROWD_KMS = {"door_crowd": 0.1, "block_crowd": 0.5, "district_crowd": 2.0}
_GRIDS = 3


def place_facts(survey: Survey) -> Facts:
    trails, visitors = survey.trails, survey.region.visitors
    returns, their_places = np.log(trails.checkins), survey.places[trails.users]
    facts = {
        "visitors": np.log(visitors + 0.5),
        "light_visitors": _log_count(survey, 1 / their_places, floor=0.001),
        "visitors_places": survey.mean_by_place(np.log(their_places)),
        "returns": survey.mean_by_place(returns),
    }
    if survey.categorised.any():
        facts["kind_share"] = np.log(survey.kind_shares)[survey.kinds]
        facts["kind_returns"] = survey.mean_by_kind(returns)
        facts["kind_visitors"] = survey.mean_by_kind(np.log(visitors[trails.pois]))
    if survey.located.any():
        facts |= _surroundings(survey)
    if trails.timed:
        facts |= _trends(survey)
    return facts


def user_facts(survey: Survey) -> Facts:
    trails, checkins = survey.trails, survey.region.matrix.sum(axis=1)
    facts = {
        "user_places": np.log(survey.places + 0.5),
        "user_curiosity": np.log((survey.places + 1) / (checkins + 1)),
        "user_mainstream": survey.mean_by_user(np.log(survey.region.visitors[trails.pois])),
    }
    if survey.located.any():
        facts["user_range"] = survey.mean_by_user(_distances_from_centres(survey))
    if trails.timed:
        last = np.maximum(trails.starts[1:] - 1, 0)
        first = np.minimum(trails.starts[:-1], last)
        facts["user_days"] = np.log1p((trails.hours[last] - trails.hours[first]) / 24)
        facts["user_idle"] = np.log1p(-trails.hours[last] / 24)
        facts["still_active"] = np.full(survey.user_count, still_active(trails))
    return facts


def _surroundings(survey: Survey) -> Facts:
    """How far a place draws its visitors, and how many the places around it have."""
    facts = {"located": survey.located, "draw": survey.mean_by_place(_distances_from_centres(survey))}
    visitors = survey.region.visitors * survey.located
    for name, km in _CROWD_KMS.items():
        # Shifted grids, so that it matters little where a cell's edge falls.
        grids = (cells_of(survey.points + km * shift / _GRIDS, km) for shift in range(_GRIDS))
        facts[name] = np.log1p(
            sum(np.bincount(cells, visitors)[cells] - visitors for cells in grids) / _GRIDS
        )
    return facts


def _trends(survey: Survey) -> Facts:
    """When a place's visitors came, in the region's history and in their own.

    A moment is a time's rank among the region's, so that neither the region's age nor a wrong clock matters.
    """
    trails, levels = survey.trails, np.linspace(0, 1, 65)
    moments = np.interp(trails.hours, np.quantile(trails.hours, levels), levels)
    by_arrival, mean = np.zeros(len(moments) + 1), survey.mean_by_place(moments)
    by_arrival[trails.arrival_of] = moments
    recent, latest = np.quantile(trails.last_hours, [0.6, 0.9])

    first_steps = trails.starts[trails.users]
    earlier_places = np.arange(len(moments)) - first_steps
    progress = (earlier_places + 0.5) / survey.places[trails.users]
    is_veteran = trails.hours - trails.hours[first_steps] > _FORTNIGHT_HOURS
    is_back = (np.diff(trails.hours, prepend=0) > _FORTNIGHT_HOURS) & (earlier_places > 0)
    trends = {
        "first_arrival": by_arrival[trails.poi_starts[:-1]],
        "last_arrival": by_arrival[trails.poi_starts[1:] - 1],
        "mean_arrival": mean,
        "arrival_spread": np.sqrt(survey.mean_by_place((moments - mean[trails.pois]) ** 2)),
        "new_arrivals": np.log(survey.mean_by_place(moments**6) + 1e-6),
        "newest_arrivals": np.log(survey.mean_by_place(moments**24) + 1e-6),
        "recent_visitors": _log_count(survey, trails.last_hours >= recent),
        "latest_visitors": _log_count(survey, trails.last_hours >= latest),
        "veterans": _log_count(survey, is_veteran * moments),
        "comebacks": _log_count(survey, is_back),
        "found_first": survey.mean_by_place(earlier_places == 0),
        "found_late": survey.mean_by_place(progress),
    }
    return trends | ({"kind_found_late": survey.mean_by_kind(progress)} if survey.categorised.any() else {})


def _distances_from_centres(survey: Survey) -> np.ndarray:
    """For each step, the logarithm of the km from the middle of its user's places."""
    users, pois = survey.trails.users, survey.trails.pois
    known = survey.located[pois]
    counts = np.maximum(np.bincount(users, known), 1)
    squares = sum((axis - (np.bincount(users, axis) / counts)[users]) ** 2 for axis in survey.points[pois].T)
    return np.log(np.sqrt(squares) + 0.5) * known


def _log_count(survey: Survey, weights: np.ndarray, floor: float = 0.4) -> np.ndarray:
    return np.log(np.bincount(survey.trails.pois, weights, survey.poi_count) + floor)
