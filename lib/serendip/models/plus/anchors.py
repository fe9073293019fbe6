"""How near a candidate is to each sort of the user's places: the usual, the latest, the once visited."""

import numpy as np

from serendip.models.compiled import kernel
from serendip.models.plus.oddities import odd_districts
from serendip.models.plus.strongest import strongest
from serendip.models.plus.survey import Survey
from serendip.models.plus.trails import Trails

_MAX_ANCHORS = np.int64(96)
_NO_STEP = -1


def nearness_features(survey: Survey, users: np.ndarray, pois: np.ndarray) -> dict[str, np.ndarray]:
    """Logarithms of weighted means, over the user's places, of 1 / (1 + (distance / km)²) or its square."""
    steps = _anchors(survey.trails, users)
    places = survey.trails.pois[steps]
    views = _views(survey, steps)
    kms, steep, weights = (np.array(part, np.float32) for part in zip(*views.values(), strict=True))
    weights *= (steps != _NO_STEP) & survey.located[places]
    weights /= weights.sum(axis=2, keepdims=True) + 1e-9
    candidates = np.ascontiguousarray(survey.points.take(pois, axis=0).transpose(0, 2, 1))
    means = _means(survey.points[places], weights, kms, steep, candidates)
    return dict(zip(views, np.log(means + 1e-3 * kms[:, None, None]), strict=True))


def _views(survey: Survey, steps: np.ndarray) -> dict[str, tuple[float, bool, np.ndarray]]:
    """The scale in km, whether nearness is squared, and the weight of each of the user's places."""
    trails = survey.trails
    usual, checkins, places = trails.weights[steps], trails.checkins[steps], trails.pois[steps]
    views = {
        "near_door": (0.05, False, usual),
        "near_walk": (0.7, False, usual),
        "near_ride": (5.0, False, usual),
        "near_inside": (0.03, True, np.ones_like(usual)),
        "near_base": (0.5, False, checkins**2),
        "near_routine": (0.15, True, checkins),
        "near_once": (0.25, True, checkins**-2),
        "near_rare": (1.0, True, 1 / survey.region.visitors[places]),
        "near_odd": (0.5, False, odd_districts(survey.districts[places], steps != _NO_STEP)),
    }
    if not trails.timed:
        return views
    recency, last = trails.recency[steps], trails.last_hours[steps]
    ago = last.max(axis=1, keepdims=True, where=steps != _NO_STEP, initial=-1e9) - last
    return views | {
        "near_recent": (0.3, False, recency**4),
        "near_recent_ride": (2.0, False, recency**4),
        # The floor keeps the power from numbers so small that they are slow.
        "near_last": (0.5, False, np.maximum(recency, 0.3) ** 20),
        "near_today": (0.4, True, 1 / (1 + np.abs(ago) / 6)),
        "near_lasting": (0.3, True, 1 + (last - trails.hours[steps]) / 24),
    }


@kernel
def _anchors(trails: Trails, users: np.ndarray) -> np.ndarray:
    """The steps of each user's weightiest places."""
    steps = np.full((len(users), _MAX_ANCHORS), _NO_STEP)
    for row, user in enumerate(users):
        start = trails.starts[user]
        for column, offset in enumerate(
            strongest(trails.weights[start : trails.starts[user + 1]], _MAX_ANCHORS)
        ):
            steps[row, column] = start + offset
    return steps


@kernel
def _means(
    anchors: np.ndarray, weights: np.ndarray, kms: np.ndarray, steep: np.ndarray, candidates: np.ndarray
) -> np.ndarray:
    """By view, user and candidate. An anchor without weight in the first view has none in any."""
    means = np.zeros((len(kms), len(candidates), candidates.shape[2]), np.float32)
    squares, one = np.empty(candidates.shape[2], np.float32), np.float32(1)
    for row in range(len(candidates)):
        xs, ys, zs = candidates[row, 0], candidates[row, 1], candidates[row, 2]
        for anchor in range(anchors.shape[1]):
            if not weights[0, row, anchor]:
                continue
            x, y, z = anchors[row, anchor, 0], anchors[row, anchor, 1], anchors[row, anchor, 2]
            for column in range(len(squares)):
                dx, dy, dz = xs[column] - x, ys[column] - y, zs[column] - z
                squares[column] = dx * dx + dy * dy + dz * dz
            for view, km in enumerate(kms):
                sums, weight, scale = means[view, row], weights[view, row, anchor], one / (km * km)
                again = scale * steep[view]
                for column in range(len(squares)):
                    sums[column] += weight / (
                        (one + squares[column] * scale) * (one + squares[column] * again)
                    )
    return means
