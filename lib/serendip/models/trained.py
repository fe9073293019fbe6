"""Models that train once on a region and then give every POI a score."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field
from threadpoolctl import threadpool_limits

from serendip.models.base import NO_POI, Lists, Model
from serendip.models.compiled import kernel
from serendip.models.lists import empty_lists
from serendip.models.region import Region
from serendip.models.visits import Visits, pois_of

UNLISTED = -np.inf
_SCORES_AT_A_TIME = 2_000_000

Size = Annotated[int, Field(ge=1, strict=True)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
NonNegative = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Share = Annotated[float, Field(ge=0, le=1)]

# Gives a row for each user in the slice and a column for each candidate. `UNLISTED` or NaN is never listed.
Scorer = Callable[[slice], np.ndarray]


class Trained(Model):
    """Lists each user's highest scores, and equal scores by the POI's id."""

    trains: ClassVar[bool] = True

    seed: Annotated[int, Field(ge=0, strict=True)] = 0

    @abstractmethod
    def train(self, region: Region, candidates: np.ndarray) -> Scorer:
        """Learns from the whole region how to score the POIs in `candidates`."""

    def rank(self, region: Region, users: np.ndarray, top_n: int) -> Lists:
        lists = Lists(empty_lists(users, top_n), np.full((len(users), top_n), np.nan))
        candidates = region.id_order[region.allowed[region.id_order]]
        if len(candidates) and len(users):
            # A worker has one core, and BLAS rounds differently with each number of threads.
            with threadpool_limits(1):
                if self not in region.memo:
                    region.memo[self] = self.train(region, candidates)
                _list_in_blocks(lists, region.memo[self], region, users, candidates)
        return lists


def dot_products(users: np.ndarray, candidates: np.ndarray) -> Scorer:
    """The scorer of a model with a row of factors for each user and each candidate."""
    return lambda block: users[block] @ candidates.T


def only_positive(scores: np.ndarray) -> np.ndarray:
    """A score of zero says nothing for a POI, so it must not pad a list."""
    return np.where(scores > 0, scores, UNLISTED)


def _list_in_blocks(
    lists: Lists, scorer: Scorer, region: Region, users: np.ndarray, candidates: np.ndarray
) -> None:
    """The blocks are the same whoever is asked for, because BLAS rounds differently with each shape."""
    size = max(_SCORES_AT_A_TIME // len(candidates), 1)
    order = np.argsort(users, kind="stable")
    blocks, starts = np.unique(users[order] // size, return_index=True)
    for first, rows in zip(blocks * size, np.split(order, starts[1:]), strict=True):
        scores = scorer(slice(first, min(first + size, region.matrix.shape[0])))
        _list_best(lists.pois, lists.scores, rows, users, scores, first, candidates, region.visits)


@kernel
def _list_best(
    listed: np.ndarray,
    listed_scores: np.ndarray,
    rows: np.ndarray,
    users: np.ndarray,
    scores: np.ndarray,
    first_user: int,
    candidates: np.ndarray,
    visits: Visits,
) -> None:
    """Candidates come by id and must beat a score to pass it, which settles the ties."""
    visited_by = np.full(len(visits.poi_starts) - 1, -1, np.int32)
    for row in rows:
        user, pois, best = users[row], listed[row], listed_scores[row]
        for poi in pois_of(visits, user):
            visited_by[poi] = user
        to_beat = UNLISTED
        for column, score in enumerate(scores[user - first_user]):
            if score > to_beat and visited_by[candidates[column]] != user:
                place = len(pois) - 1
                while place and (pois[place - 1] == NO_POI or best[place - 1] < score):
                    pois[place], best[place] = pois[place - 1], best[place - 1]
                    place -= 1
                pois[place], best[place] = candidates[column], score
                if pois[-1] != NO_POI:
                    to_beat = best[-1]
