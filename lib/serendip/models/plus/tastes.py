"""The categories that a user favours, here and in other regions, and the places that suit a traveller."""

import numpy as np

from serendip.models.base import NO_POI
from serendip.models.novelty import novelties_in, novelty
from serendip.models.plus.survey import Survey
from serendip.models.region import NEWCOMER_POIS
from serendip.models.thresholds import NOVEL_FROM

# As many visits as it takes for a user's own categories to count as much as the region's.
_DOUBT = 10
_POOL = 1024
_TRAVELLERS_AT_A_TIME = 512


def lifts(survey: Survey, counts: np.ndarray) -> np.ndarray:
    """For each row of `counts` by category, how many times the region's share each category has."""
    return (counts / survey.kind_shares + _DOUBT) / (counts.sum(axis=1, keepdims=True) + _DOUBT)


def lifts_elsewhere(survey: Survey, users: np.ndarray) -> np.ndarray:
    """The `lifts` of each traveller's visits to other regions, and 1 for other users."""
    counts = np.zeros((len(users), survey.kind_count), np.float32)
    if survey.region.tastes is not None:
        counts[:, :-1] = survey.region.tastes[users].toarray() * (survey.places[users, None] <= NEWCOMER_POIS)
    return lifts(survey, counts)


def suited_to_travellers(survey: Survey, users: np.ndarray, count: int) -> np.ndarray:
    """For each traveller, the `count` novel places with the most visitors × lift. Others get `NO_POI`."""
    region, suited = survey.region, np.full((len(users), count), NO_POI, np.int32)
    if region.tastes is None:
        return suited
    has_tastes = region.tastes[users].sum(axis=1) > 0
    travellers = np.flatnonzero(has_tastes & (survey.places[users] <= NEWCOMER_POIS))
    pool = survey.by_fame[survey.categorised[survey.by_fame]][:_POOL].astype(np.int32)
    for start in range(0, len(travellers), _TRAVELLERS_AT_A_TIME):
        rows = travellers[start : start + _TRAVELLERS_AT_A_TIME]
        some = users[rows]
        appeal = lifts_elsewhere(survey, some)[:, survey.kinds[pool]] * region.visitors[pool]
        novelties = novelty(novelties_in(region), region.visits, some, np.tile(pool, (len(some), 1)))
        appeal[(novelties < NOVEL_FROM) | (region.matrix[some][:, pool].toarray() > 0)] = 0
        best = np.argsort(-appeal, axis=1, kind="stable")[:, :count]
        suited[rows, : best.shape[1]] = np.where(np.take_along_axis(appeal, best, 1) > 0, pool[best], NO_POI)
    return suited
