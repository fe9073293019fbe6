"""The places that may be listed for a user: relevant or to their taste, unexpected, and novel."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from serendip.models.base import NO_POI
from serendip.models.novelty import novelties_in, novelty
from serendip.models.plus.survey import Survey
from serendip.models.plus.tastes import suited_to_travellers
from serendip.models.plus.walk import SIGNALS, scratch_for, walk
from serendip.models.thresholds import NOVEL_FROM, UNEXPECTED_BELOW
from serendip.models.unexpectedness import mean_npmi

WIDTH = 256
# Co-visits are counted once for many users, but features are made for few, to stay in the processor's cache.
_CELLS_PER_WALK = 2_000_000
_CELLS_PER_BATCH = 32_768
KNOBS = np.array([300, 0.3, 0.02, 0, 2, 0.3, 5, -0.3, 80])


class Candidates(NamedTuple):
    """A row for each of `users`. Only the cells that are `eligible` mean anything."""

    users: np.ndarray
    pois: np.ndarray
    eligible: np.ndarray
    by_taste: np.ndarray
    signals: np.ndarray
    npmi: np.ndarray
    novelty: np.ndarray


def candidates_for(survey: Survey, users: np.ndarray, width: int = WIDTH) -> Iterator[Candidates]:
    """Up to `width` candidates for each of `users`, in batches."""
    per_walk, per_batch = (max(cells // width, 1) for cells in (_CELLS_PER_WALK, _CELLS_PER_BATCH))
    for start in range(0, len(users), per_walk):
        found = _find(survey, users[start : start + per_walk], width)
        for row in range(0, len(found.users), per_batch):
            yield Candidates(*(part[row : row + per_batch] for part in found))


def _find(survey: Survey, users: np.ndarray, width: int) -> Candidates:
    region = survey.region
    pois = np.full((len(users), width), NO_POI, np.int32)
    pois[:, : width // 4] = suited_to_travellers(survey, users, width // 4)
    by_taste = pois != NO_POI
    signals = np.empty((len(users), len(SIGNALS), width), np.float32)
    appeal = (region.visitors + 1.0) ** -KNOBS[7]
    appeal[region.ranked_by(region.visitors)[: int(KNOBS[8])]] = 1e9
    walk(
        survey.trails,
        survey.points,
        scratch_for(region.allowed, survey.user_count),
        users,
        pois,
        signals,
        appeal,
        KNOBS,
    )
    novelties = novelty(novelties_in(region), region.visits, users, pois)
    # Where novelty is unknown, for want of categories, it is no obstacle.
    pois[novelties < NOVEL_FROM] = NO_POI
    npmi = mean_npmi(region.visits, users, pois)
    return Candidates(users, pois, npmi < UNEXPECTED_BELOW, by_taste, signals, npmi, novelties)
