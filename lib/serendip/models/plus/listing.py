"""From candidates to lists: score, tilt, choose and explain."""

import numpy as np

from serendip.models.base import NO_POI, Lists
from serendip.models.lists import empty_lists
from serendip.models.plus.candidates import Candidates, candidates_for, width_for
from serendip.models.plus.choosing import choose, give_way
from serendip.models.plus.features import features_of, relative
from serendip.models.plus.ranker import Ranker
from serendip.models.plus.reasons import NO_REASON, as_phrases, leading_reasons
from serendip.models.plus.survey import Survey
from serendip.models.plus.tilts import Leaning, repeat_tilts, tilts_of

_PANEL = 1500


def bars_of(survey: Survey, ranker: Ranker, top_n: int) -> np.ndarray:
    """The highest that each POI scores for anyone in a panel, which is all users unless there are many."""
    size = min(survey.user_count, _PANEL)
    bars = np.full(survey.poi_count, -np.inf, np.float32)
    for found in candidates_for(survey, np.arange(size) * survey.user_count // size, width_for(top_n)):
        likely = _log_shares(ranker.scores(features_of(survey, found)), found.pois)
        np.maximum.at(bars, found.pois[found.eligible], likely[found.eligible])
    return bars


def lists_for(
    survey: Survey, ranker: Ranker, bars: np.ndarray, leaning: Leaning, users: np.ndarray, top_n: int
) -> Lists:
    pois = empty_lists(users, top_n)
    scores, by_taste = np.empty(pois.shape), np.empty(pois.shape, bool)
    reasons = np.empty(pois.shape, np.int32)
    start = 0
    for found in candidates_for(survey, users, width_for(top_n)):
        rows = slice(start, start := start + len(found.users))
        pois[rows], scores[rows], by_taste[rows], reasons[rows] = _batch(
            survey, ranker, bars, leaning, found, top_n
        )
    return Lists(pois, scores, by_taste, as_phrases(reasons))


def _batch(
    survey: Survey, ranker: Ranker, bars: np.ndarray, leaning: Leaning, found: Candidates, top_n: int
) -> tuple[np.ndarray, ...]:
    features = features_of(survey, found)
    likely = _log_shares(ranker.scores(features), found.pois)
    tilts = relative(tilts_of(survey, found, likely, bars, leaning), found.pois)
    tilted = _log_shares(likely + tilts.sum(axis=1), found.pois)
    open_scores = np.where(found.eligible, tilted, -np.inf)
    columns, scores = choose(open_scores, survey.kinds[found.pois], repeat_tilts(survey, leaning), top_n)
    if leaning.gives_way:
        give_way(columns, np.exp(tilted), found.famous, np.flatnonzero(~found.by_taste.any(axis=1)))
    rows, listed = np.arange(len(columns))[:, None], columns != NO_POI
    reasons = leading_reasons(
        ranker, *(part[rows, :, columns].transpose(0, 2, 1) for part in (features, tilts))
    )
    return (
        np.where(listed, found.pois[rows, columns], NO_POI),
        np.where(listed, np.exp(scores), np.nan),
        listed & found.by_taste[rows, columns],
        np.where(listed, reasons, NO_REASON),
    )


def _log_shares(scores: np.ndarray, pois: np.ndarray) -> np.ndarray:
    """The logarithm of the softmax over each user's candidates, and minus infinity where there is none."""
    scores = np.where(pois != NO_POI, scores, -np.inf)
    scores -= scores.max(axis=1, keepdims=True, initial=-1e30)
    return scores - np.log(np.maximum(np.exp(scores).sum(axis=1, keepdims=True), 1))
