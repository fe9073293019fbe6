"""How unlike a user's POIs a category is (DISCOVERY, Eq. 6 and 7)."""

from typing import NamedTuple

import numpy as np

from serendip.models.base import NO_POI
from serendip.models.compiled import inlined, inner, kernel
from serendip.models.region import NO_CATEGORY, Region
from serendip.models.visits import Visits, pois_of


class Novelties(NamedTuple):
    """Works out each category's novelty for a user once: `values[c]` holds for the user `owners[c]`."""

    categories: np.ndarray
    similarity: np.ndarray
    values: np.ndarray
    owners: np.ndarray


def novelties_in(region: Region) -> Novelties:
    count = len(region.similarity)
    return Novelties(region.categories, region.similarity, np.empty(count), np.full(count, -1))


@inlined
def novelty_of(novelties: Novelties, visits: Visits, user: int, poi: int) -> float:
    """The mean of 1 - similarity over those of the user's POIs that have a category. NaN if unknown."""
    category = novelties.categories[poi]
    if category == NO_CATEGORY:
        return np.nan
    if novelties.owners[category] != user:
        total, known = 0.0, 0
        for own in pois_of(visits, user):
            if novelties.categories[own] != NO_CATEGORY:
                total += novelties.similarity[category, novelties.categories[own]]
                known += 1
        novelties.values[category] = 1 - total / known if known else np.nan
        novelties.owners[category] = user
    return novelties.values[category]


@kernel
def novelty(novelties: Novelties, visits: Visits, users: np.ndarray, pois: np.ndarray) -> np.ndarray:
    """`novelty_of` each POI in each user's row of `pois`."""
    values = np.full(pois.shape, np.nan)
    for row, user in enumerate(users):
        _fill_row(novelties, visits, user, pois[row], values[row])
    return values


@inner
def _fill_row(novelties: Novelties, visits: Visits, user: int, pois: np.ndarray, values: np.ndarray) -> None:
    for column, poi in enumerate(pois):
        if poi != NO_POI:
            values[column] = novelty_of(novelties, visits, user, poi)
