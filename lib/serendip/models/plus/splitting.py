"""Hides the later part of a region's check-ins, so that the ranker can learn to foresee it."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from serendip.models.plus.trails import timed_history
from serendip.models.region import History, Region


def earlier(region: Region, share: float, at_once: bool, chance: np.random.Generator) -> Region:
    """The region as it was after `share` of each user's check-ins, or if `at_once`, of everyone's.

    Without times, it keeps that share of each user's places at random.
    """
    history, matrix = timed_history(region), region.matrix
    if history is None:
        users = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
        shuffled = np.argsort(users + chance.random(len(users)))
        late = shuffled[~_is_early(users, share)]
        hidden = csr_array((matrix.data[late], (users[late], matrix.indices[late])), shape=matrix.shape)
    else:
        early = (
            history.times <= np.quantile(history.times, share) if at_once else _is_early(history.users, share)
        )
        cells = (history.users[~early], history.pois[~early])
        hidden = csr_array((np.ones(len(cells[0]), matrix.dtype), cells), shape=matrix.shape)
        history = History(*(column[early] for column in history))
    known = matrix - hidden
    # A place that passed the guard only thanks to hidden visits would give those visits away.
    fewest = region.visitors[region.allowed].min(initial=matrix.shape[0])
    allowed = region.allowed & (np.bincount(known.indices, minlength=matrix.shape[1]) >= fewest)
    return replace(region, matrix=known, allowed=allowed, history=history)


def _is_early(users: np.ndarray, share: float) -> np.ndarray:
    """Whether each entry of the sorted `users` is in the first `share` of that user's."""
    totals = np.bincount(users)
    return np.arange(len(users)) - (np.cumsum(totals) - totals)[users] < share * totals[users]
