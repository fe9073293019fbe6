"""From candidates to lists: score, tilt, choose and explain."""

import math

import numpy as np

from serendip.models.base import NO_POI, Lists
from serendip.models.lists import empty_lists
from serendip.models.plus.candidates import Candidates, candidates_for
from serendip.models.plus.choosing import choose, give_way
from serendip.models.plus.features import Features, relative
from serendip.models.plus.ranker import Ranker
from serendip.models.plus.reasons import NO_REASON, as_phrases, leading_reasons
from serendip.models.plus.survey import Survey
from serendip.models.plus.tilts import Leaning, repeat_tilts, tilts_of

_PANEL = 1500
# The share of a traveller's list that stays personal, however well the fallback would do.
_KEPT_FOR_TRAVELLERS = 0.25


class Lister:
    """Makes a region's lists of one length with one ranker."""

    def __init__(self, survey: Survey, ranker: Ranker, top_n: int) -> None:
        self.survey, self.ranker, self.top_n = survey, ranker, top_n
        self.features = Features(survey)
        self.bars = self._bars()

    def lists(self, users: np.ndarray, leaning: Leaning) -> Lists:
        pois = empty_lists(users, self.top_n)
        scores, by_taste = np.empty(pois.shape), np.empty(pois.shape, bool)
        reasons = np.empty(pois.shape, np.int32)
        start = 0
        for found in candidates_for(self.survey, users, self.top_n):
            rows = slice(start, start + len(found.users))
            pois[rows], scores[rows], by_taste[rows], reasons[rows] = self._batch(found, leaning)
            start = rows.stop
        return Lists(pois, scores, by_taste, as_phrases(reasons))

    def _bars(self) -> np.ndarray:
        """The highest that each POI scores for anyone in a panel, which is everyone unless there are many.

        The panel is fixed, so that a list does not depend on who else is asked for.
        """
        survey = self.survey
        size = min(survey.user_count, _PANEL)
        bars = np.full(survey.poi_count, -np.inf, np.float32)
        for found in candidates_for(survey, np.arange(size) * survey.user_count // size, self.top_n):
            likely = _log_shares(self.ranker.scores(self.features.of(found)), found.pois)
            np.maximum.at(bars, found.pois[found.eligible], likely[found.eligible])
        return bars

    def _batch(self, found: Candidates, leaning: Leaning) -> tuple[np.ndarray, ...]:
        survey, features = self.survey, self.features.of(found)
        likely = _log_shares(self.ranker.scores(features), found.pois)
        tilts = relative(tilts_of(survey, found, likely, self.bars, leaning), found.pois)
        tilted = _log_shares(likely + tilts.sum(axis=1), found.pois)
        listable, kinds = np.where(found.eligible, tilted, -np.inf), survey.kinds[found.pois]
        columns, scores = choose(listable, kinds, repeat_tilts(survey, found, leaning), self.top_n)
        if leaning.gives_way:
            shortest = np.where(found.by_taste.any(axis=1), math.ceil(self.top_n * _KEPT_FOR_TRAVELLERS), 0)
            give_way(columns, np.exp(tilted), found.famous, shortest)

        rows, listed = np.arange(len(columns))[:, None], columns != NO_POI
        evidence = (part[rows, :, columns].transpose(0, 2, 1) for part in (features, tilts))
        return (
            np.where(listed, found.pois[rows, columns], NO_POI),
            np.where(listed, np.exp(scores), np.nan),
            listed & found.by_taste[rows, columns],
            np.where(listed, leading_reasons(self.ranker, *evidence), NO_REASON),
        )


def _log_shares(scores: np.ndarray, pois: np.ndarray) -> np.ndarray:
    """The logarithm of the softmax over each user's candidates, and minus infinity where there is none."""
    scores = np.where(pois != NO_POI, scores, -np.inf)
    scores -= scores.max(axis=1, keepdims=True, initial=-1e30)
    return scores - np.log(np.maximum(np.exp(scores).sum(axis=1, keepdims=True), 1))
