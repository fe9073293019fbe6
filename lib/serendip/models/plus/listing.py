"""From candidates to lists: score, tilt, choose and explain."""

import numpy as np

from serendip.models.base import NO_POI, Lists
from serendip.models.lists import empty_lists
from serendip.models.plus.candidates import WIDTH, Candidates, candidates_for
from serendip.models.plus.choosing import choose, repeat_penalties, tilts
from serendip.models.plus.features import features_of
from serendip.models.plus.ranker import Ranker
from serendip.models.plus.reasons import NO_REASON, as_phrases, leading_reasons
from serendip.models.plus.survey import Survey


def lists_for(survey: Survey, ranker: Ranker, users: np.ndarray, top_n: int, adventure: float) -> Lists:
    pois = empty_lists(users, top_n)
    scores, by_taste = np.empty(pois.shape), np.empty(pois.shape, bool)
    reasons = np.empty(pois.shape, np.int32)
    start = 0
    for found in candidates_for(survey, users, max(WIDTH, 3 * top_n)):
        rows = slice(start, start := start + len(found.users))
        pois[rows], scores[rows], by_taste[rows], reasons[rows] = _batch(
            survey, ranker, found, top_n, adventure
        )
    return Lists(pois, scores, by_taste, as_phrases(reasons))


def _batch(
    survey: Survey, ranker: Ranker, found: Candidates, top_n: int, adventure: float
) -> tuple[np.ndarray, ...]:
    inputs = ranker.inputs(features_of(survey, found), found.pois.shape)
    likely = _log_shares(ranker.scores(inputs), found.eligible)
    tilt = tilts(survey, found.pois, likely, adventure)
    tilted = _log_shares(likely + sum(tilt.values()), found.eligible)
    columns, scores = choose(tilted, survey.kinds[found.pois], repeat_penalties(survey, adventure), top_n)
    listed = columns != NO_POI
    return (
        np.where(listed, np.take_along_axis(found.pois, columns, 1), NO_POI),
        np.where(listed, np.exp(scores), np.nan),
        listed & np.take_along_axis(found.by_taste, columns, 1),
        np.where(listed, leading_reasons(ranker, inputs, tilt, found.eligible, columns), NO_REASON),
    )


def _log_shares(scores: np.ndarray, eligible: np.ndarray) -> np.ndarray:
    """The logarithm of the softmax over each row's eligible cells, and minus infinity in the others."""
    scores = np.where(eligible, scores, -np.inf)
    scores -= scores.max(axis=1, keepdims=True, initial=-1e30)
    return scores - np.log(np.maximum(np.exp(scores).sum(axis=1, keepdims=True), 1))
