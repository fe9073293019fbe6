"""Training examples: a user's candidates at some point of their history, and which they went on to visit."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from serendip.models.base import NO_POI
from serendip.models.lists import contained
from serendip.models.plus.candidates import Candidates, candidates_for
from serendip.models.plus.features import FEATURES, Features
from serendip.models.plus.splitting import earlier
from serendip.models.plus.survey import Survey
from serendip.models.plus.trails import still_active, trails_of
from serendip.models.region import Region

ROWS_PER_CASE = 64
_CASES_PER_SPLIT = 500
_PAIRS_PASSED = 50_000_000
_RESEMBLANCE = 0.1
# The share of check-ins that is known, and whether everyone's are cut at the same moment. Such a cut teaches
# what brings people back, and a cut in each user's own history teaches what comes next.
_SPLITS = [
    (0.8, True),
    (0.7, False),
    (0.6, True),
    (0.85, False),
    *((share, True) for share in (0.9, 0.7, 0.5, 0.85, 0.75)),
    *((share, False) for share in (0.55, 0.78, 0.62)),
]


class Examples(NamedTuple):
    """A case is one user at one split, with `ROWS_PER_CASE` candidates. It holds no user's or POI's number.

    `features` is by case, row and feature. `gains` is above 0 for the places that the user went on to
    visit. `counts` says how many candidates a row stands for, and is 0 for padding.
    """

    features: np.ndarray
    gains: np.ndarray
    counts: np.ndarray


def joined(parts: list[Examples]) -> Examples:
    rows = np.empty((0, ROWS_PER_CASE), np.float32)
    nothing = Examples(np.empty((*rows.shape, len(FEATURES)), np.float16), rows, rows)
    return Examples(*map(np.concatenate, zip(nothing, *parts, strict=True)))


def examples_from(region: Region, budget: int, seed: int) -> Examples:
    """At most `budget` rows. A small budget or a huge region gets few splits, for each costs a pass."""
    chance = np.random.default_rng(seed)
    room = budget // ROWS_PER_CASE
    splits = _SPLITS[: max(min(room // _CASES_PER_SPLIT, _PAIRS_PASSED // max(region.matrix.nnz, 1)), 2)]
    parts: list[Examples] = []
    for index, split in enumerate(splits):
        if allowance := math.ceil(room / (len(splits) - index)):
            cases = joined(list(_cases(region, earlier(region, *split, chance), allowance, chance)))
            parts.append(cases)
            room -= len(cases.gains)
    return _weighted(joined(parts), region)


def _weighted(examples: Examples, region: Region) -> Examples:
    """A split counts for more the more it resembles the region as it is, which is where lists are made."""
    if not len(examples.gains):
        return examples
    then = examples.features[:, :1, FEATURES.index("still_active")].astype(np.float32)
    weights = np.exp(-np.abs(then - still_active(trails_of(region))) / _RESEMBLANCE)
    return examples._replace(gains=examples.gains * weights / weights.mean())


def _cases(region: Region, known: Region, room: int, chance: np.random.Generator) -> Iterator[Examples]:
    discovered = (region.matrix > 0) > (known.matrix > 0)
    users = np.flatnonzero((discovered @ known.allowed) & (np.diff(known.matrix.indptr) > 0))
    if not len(users):
        return
    survey = Survey(known)
    features = Features(survey)
    # Some users' discoveries are none of their candidates, and those teach nothing.
    for found in candidates_for(survey, chance.permutation(users)[: 2 * room]):
        cases = _sampled(found, features.of(found), discovered[found.users], chance)
        yield Examples(*(part[:room] for part in cases))
        room -= len(cases.gains)
        if room <= 0:
            return


def _sampled(
    found: Candidates, features: np.ndarray, discovered: csr_array, chance: np.random.Generator
) -> Examples:
    """Each user's hits, and a random few of their misses that stand for all."""
    hits = contained(found.pois, discovered.indptr, discovered.indices, discovered.shape[1])
    misses = (found.pois != NO_POI) & ~hits
    rows = np.flatnonzero(hits.any(axis=1))[:, None]
    columns = np.argsort(chance.random(hits.shape) - 2 * hits - misses, axis=1)[rows[:, 0], :ROWS_PER_CASE]
    kept_hits, kept_misses = hits[rows, columns], misses[rows, columns]
    stand_for = misses.sum(axis=1)[rows] / np.maximum(kept_misses.sum(axis=1, keepdims=True), 1)
    # Precision counts every hit alike and recall every user alike. The power is between the two.
    gains = kept_hits / np.diff(discovered.indptr)[rows] ** 0.3
    return Examples(
        features[rows, :, columns].astype(np.float16),
        gains.astype(np.float32),
        (kept_hits + kept_misses * stand_for).astype(np.float32),
    )
