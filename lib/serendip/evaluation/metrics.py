"""The metrics that are means over users. Each gives a value for every user, NaN where it has none."""

from collections.abc import Callable

import numpy as np

from serendip.evaluation.trial import Trial
from serendip.geography import EARTH_RADIUS_KM
from serendip.models.base import NO_POI
from serendip.models.compiled import kernel

Metric = Callable[[Trial], np.ndarray]


def precision(trial: Trial) -> np.ndarray:
    """Hits over the list's length (Eq. 11). An empty list scores 0."""
    return trial.hit_counts / np.maximum(trial.lengths, 1)


def recall(trial: Trial) -> np.ndarray:
    """Hits over the size of the ground truth (Eq. 12)."""
    return _ratio(trial.hit_counts, trial.truth)


def ndcg(trial: Trial) -> np.ndarray:
    """The sum of 1 / log2(rank + 1) over hits, over the same for min(n, ground truth) hits at the top."""
    gains = 1 / np.log2(np.arange(trial.n) + 2)
    ideal = np.append(0, np.cumsum(gains))[np.minimum(trial.truth, trial.n)]
    users, positions = np.nonzero(trial.hits)
    return _ratio(np.bincount(users, gains[positions], len(ideal)), ideal)


def average_precision(trial: Trial) -> np.ndarray:
    """The sum of the precisions at the hits' ranks, over min(n, ground truth)."""
    users, positions = np.nonzero(trial.hits)
    hits_so_far = np.arange(len(users)) - np.searchsorted(users, users) + 1
    precisions = np.bincount(users, hits_so_far / (positions + 1), len(trial.truth))
    return _ratio(precisions, np.minimum(trial.truth, trial.n))


def reciprocal_rank(trial: Trial) -> np.ndarray:
    """One over the rank of the first hit. 0 without a hit."""
    return hit_rate(trial) / (trial.hits.argmax(axis=1) + 1)


def hit_rate(trial: Trial) -> np.ndarray:
    """1 if there is a hit, else 0."""
    return (trial.hit_counts > 0).astype(float)


def serendipity(trial: Trial) -> np.ndarray:
    """Hits that are not in the user's popularity list, over n (Ge et al. 2010)."""
    users, positions = np.nonzero(trial.hits)
    is_obvious = (trial.popular[users] == trial.pois[users, positions, None]).any(axis=1)
    return np.bincount(users[~is_obvious], minlength=len(trial.truth)) / trial.n


def ild_geo(trial: Trial) -> np.ndarray:
    """The mean great-circle km between two listed POIs (Eq. 15). Needs two with known positions."""
    return EARTH_RADIUS_KM * _mean_angles(trial.pois, trial.positions)


def div_cat(trial: Trial) -> np.ndarray:
    """The number of distinct categories in a non-empty list (Eq. 17). Needs a region with categories."""
    categories = np.sort(np.append(trial.categories, -1)[trial.pois], axis=1)
    distinct = np.count_nonzero(np.diff(categories, axis=1, prepend=-1), axis=1)
    return np.where((trial.lengths > 0) & (trial.categories.max() >= 0), distinct, np.nan)


def fidelity(trial: Trial) -> np.ndarray:
    """The share of a non-empty list that a neighbour visited (Eq. 18)."""
    return _ratio(np.count_nonzero(trial.explained, axis=1), trial.lengths)


def user_coverage(trial: Trial) -> np.ndarray:
    """1 if the user has a list, else 0."""
    return (trial.lengths > 0).astype(float)


# Means over the users who have ground truth: all of them, and those who were served a list.
ACCURACY: dict[str, Metric] = {
    "precision": precision,
    "recall": recall,
    "ndcg": ndcg,
    "map": average_precision,
    "mrr": reciprocal_rank,
    "hit_rate": hit_rate,
    "serendipity": serendipity,
}

BEYOND_ACCURACY: dict[str, Metric] = {
    "ild_geo": ild_geo,
    "div_cat": div_cat,
    "fidelity": fidelity,
    "user_coverage": user_coverage,
}


def per_user(trial: Trial) -> dict[str, np.ndarray]:
    accuracy = {name: np.where(trial.truth > 0, metric(trial), np.nan) for name, metric in ACCURACY.items()}
    return accuracy | {name: metric(trial) for name, metric in BEYOND_ACCURACY.items()}


def f_measure(precision: np.ndarray, recall: np.ndarray) -> np.ndarray:
    """The harmonic mean of the mean precision and the mean recall (Eq. 13). 0 where both are."""
    return 2 * precision * recall / np.where(precision + recall == 0, 1, precision + recall)


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.full(len(above), np.nan), where=below > 0)


@kernel
def _mean_angles(lists: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Half a chord is the sine of half its angle, which is the haversine formula without its sines."""
    means = np.full(len(lists), np.nan)
    points = np.empty((lists.shape[1], 3))
    for user in range(len(lists)):
        count, total = 0, 0.0
        for poi in lists[user]:
            if poi == NO_POI or np.isnan(positions[poi, 0]):
                continue
            x, y, z = positions[poi, 0], positions[poi, 1], positions[poi, 2]
            for other in range(count):
                chord = (
                    (x - points[other, 0]) ** 2 + (y - points[other, 1]) ** 2 + (z - points[other, 2]) ** 2
                )
                total += 2 * np.arcsin(min(np.sqrt(chord) / 2, 1.0))
            points[count, 0], points[count, 1], points[count, 2] = x, y, z
            count += 1
        if count > 1:
            means[user] = total / (count * (count - 1) / 2)
    return means
