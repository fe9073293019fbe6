"""The places worth scoring for a user, and which are relevant or to their taste, unexpected, and novel."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from serendip.models.base import NO_POI
from serendip.models.lists import empty_lists, fill
from serendip.models.novelty import novelties_in, novelty
from serendip.models.plus.survey import Survey
from serendip.models.plus.tastes import suited_to_travellers
from serendip.models.plus.walk import SIGNALS, scratch_for, walk
from serendip.models.thresholds import NOVEL_FROM, UNEXPECTED_BELOW
from serendip.models.unexpectedness import mean_npmi

_WIDTH = 384
_SUITED = 64
# Co-visits are counted once for many users, but features are made for few, to stay in the processor's cache.
_CELLS_PER_WALK = 2_000_000
_CELLS_PER_BATCH = 32_768


class Candidates(NamedTuple):
    """A row for each of `users`. All are scored, but only those that are `eligible` may be listed.

    `famous` gives the columns of the places that the fallback would list, in its order.
    """

    users: np.ndarray
    pois: np.ndarray
    eligible: np.ndarray
    by_taste: np.ndarray
    signals: np.ndarray
    npmi: np.ndarray
    famous: np.ndarray


def candidates_for(survey: Survey, users: np.ndarray, top_n: int = 0) -> Iterator[Candidates]:
    """The candidates of `users`, in batches. Only a very long list gets more than the usual number."""
    width = max(_WIDTH, 3 * (_SUITED + top_n))
    per_walk, per_batch = (max(cells // width, 1) for cells in (_CELLS_PER_WALK, _CELLS_PER_BATCH))
    for start in range(0, len(users), per_walk):
        found = _find(survey, users[start : start + per_walk], width)
        for row in range(0, len(found.users), per_batch):
            yield Candidates(*(part[row : row + per_batch] for part in found))


def _find(survey: Survey, users: np.ndarray, width: int) -> Candidates:
    """The first third of a row is for a traveller's tastes and for the fallback's places."""
    region = survey.region
    given = empty_lists(users, width // 3)
    given[:, :_SUITED] = suited_to_travellers(survey, users, _SUITED)
    by_taste = given != NO_POI
    fill(given, region.visits, users, survey.by_fame)
    famous = np.argsort(survey.fame_ranks[given], axis=1, kind="stable").astype(np.int32)
    rest = ((0, 0), (0, width - given.shape[1]))
    pois, by_taste = np.pad(given, rest, constant_values=NO_POI), np.pad(by_taste, rest)
    signals = np.empty((len(users), len(SIGNALS), width), np.float32)
    walk(survey.trails, survey.points, scratch_for(region.allowed, survey.user_count), users, pois, signals)
    npmi = mean_npmi(region.visits, users, pois)
    # Where novelty is unknown, for want of categories, it is no obstacle.
    familiar = novelty(novelties_in(region), region.visits, users, pois) < NOVEL_FROM
    # The mean NPMI is -1 just if none of a place's visitors shares a place with the user.
    eligible = (by_taste | (npmi > -1)) & (npmi < UNEXPECTED_BELOW) & ~familiar
    return Candidates(users, pois, eligible, by_taste, signals, npmi, famous)
