"""One region as arrays: all that a model sees."""

from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from serendip.models.visits import Visits, index_visits

NO_CATEGORY = -1
# A user with no more POIs than this in a region is given their tastes from elsewhere.
NEWCOMER_POIS = 5


class History(NamedTuple):
    """The check-ins behind a region's matrix, by user, then time, then the POI's id.

    Both times are seconds since 1970: `times` in UTC, and `local_times` by the clock on the wall.
    """

    users: np.ndarray
    pois: np.ndarray
    times: np.ndarray
    local_times: np.ndarray


@dataclass(frozen=True)
class Region:
    """Users are numbered by id. POIs are numbered by check-ins, most first, and then by id.

    `matrix` holds each user's check-ins at each POI. `allowed` marks the POIs that the privacy guards let
    through, `id_order` lists the POIs by id, and `categories` gives each POI's row in `similarity`.
    With `fallback`, a short list will be filled with widely visited POIs.
    `coordinates` (latitude and longitude, NaN if unknown) and `history` are there for a model that asks.
    `tastes` counts each newcomer's POIs of each category in other regions, and `ranker` is what a model has
    learned from all regions. In `memo` a model may keep what it has worked out for this one.
    """

    matrix: csr_array
    allowed: np.ndarray
    id_order: np.ndarray
    categories: np.ndarray
    similarity: np.ndarray
    alpha: int
    coordinates: np.ndarray | None = None
    history: History | None = None
    tastes: csr_array | None = None
    ranker: str | None = None
    fallback: bool = True
    memo: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def checkins(self) -> np.ndarray:
        return self.matrix.sum(axis=0)

    @cached_property
    def visitors(self) -> np.ndarray:
        return np.diff(self.visits.poi_starts)

    @cached_property
    def visits(self) -> Visits:
        return index_visits(self.matrix)

    def with_(self, *, alpha: int, ranker: str | None) -> Self:
        """The region for another model, with all that has been worked out for it."""
        other = copy(self)
        vars(other).update(visits=self.visits, alpha=alpha, ranker=ranker)
        return other

    def ranked_by(self, scores: np.ndarray) -> np.ndarray:
        """The allowed POIs, by falling score and then by id."""
        pois = self.id_order[self.allowed[self.id_order]]
        return pois[np.argsort(-scores[pois], kind="stable")]
