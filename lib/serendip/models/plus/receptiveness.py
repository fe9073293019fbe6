"""How open each user seems to surprises, from their check-ins (SyLAR, 5.1 and 6.3.4)."""

import numpy as np
from scipy.sparse import csr_array

# With this many places, a user's traits count for half. The rest is the region's middle.
_DOUBT = 5


def receptiveness_of(checkins: csr_array, habits: csr_array) -> np.ndarray:
    """From 0 to 1: the mean of a user's ranks in the region for curiosity, unpredictability and variety.

    `checkins` is by user and POI. The last two traits need `habits`, which counts a user's places by group.
    """
    places = np.diff(checkins.indptr)
    traits = [places / np.maximum(checkins.sum(axis=1), 1)]
    if habits.nnz:
        traits += [_unpredictability(habits), _variety(habits)]
    ranks = np.mean([_ranks(trait) for trait in traits], axis=0)
    return 0.5 + (ranks - 0.5) * places / (places + _DOUBT)


def _unpredictability(habits: csr_array) -> np.ndarray:
    """The chance of being wrong in foretelling the group of one of the user's places from another's."""
    totals = habits.sum(axis=1).astype(float)
    wrong = 1 - (habits.power(2).sum(axis=1) - totals) / np.maximum(totals * (totals - 1), 1)
    known = totals > 1
    return np.where(known, wrong, np.median(wrong[known]) if known.any() else 0)


def _variety(habits: csr_array) -> np.ndarray:
    """The number of groups that the user has been to."""
    return np.diff(habits.indptr)


def _ranks(values: np.ndarray) -> np.ndarray:
    """The share of values that are lower, with half of those that are equal."""
    _, positions, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[positions] / len(values)
