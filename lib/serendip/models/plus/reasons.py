"""Why a place scored as it did: the two kinds of evidence without which its score would fall furthest."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from serendip.models.plus.features import EVIDENCE, FEATURES
from serendip.models.plus.ranker import Ranker

NO_REASON = -1
# A change of a score's logarithm by less than this is not worth a mention.
_SLIGHT = 0.02


class Wording(NamedTuple):
    """What to say if the evidence's first feature is above the user's average candidate's, or below."""

    above: str
    below: str | None = None


_WORDINGS = {
    "people": Wording("visited by people who go to the same places"),
    "circle": Wording("visited by people who go to the same kinds of place"),
    "locals": Wording("visited by people who go to the same districts"),
    "sequel": Wording("found by others just before or after the user's places"),
    "nearness": Wording("near the user's places"),
    "haunts": Wording("near where the user goes most"),
    "latest": Wording("near where the user has been lately"),
    "kind": Wording("a kind of place that the user goes to"),
    "affinity": Wording("a kind of place that goes with the user's kinds"),
    "odd_kind": Wording("like the least usual of the user's places"),
    "odd_district": Wording("near the most out-of-the-way of the user's places"),
    "taste": Wording("a kind of place that the user goes to in other regions"),
    "fame": Wording("widely visited", "little known"),
    "trend": Wording("found by its visitors fairly recently", "long established"),
    "loyalty": Wording("its visitors come back", "a place for a single visit"),
    "draw": Wording("draws visitors from afar", "draws visitors from nearby"),
    "crowd": Wording("in a busy area", "stands out in a quiet area"),
    "appeal": Wording("a kind of place that people go on to discover", "an everyday kind of place"),
}
_OF_TILTS = (
    "not one of the obvious places",
    "suits the user better than almost anyone else",
    "close to other places that suit the user",
)
_SINGLES = [*(wording[side] for side in range(2) for wording in _WORDINGS.values()), *_OF_TILTS, None]
_NOTHING = len(_SINGLES) - 1
_PHRASES = pa.array(
    [
        "; ".join(filter(None, (first, second))) or "among the best of few candidates"
        for first in _SINGLES
        for second in _SINGLES
    ]
).dictionary_encode()
_MEMBERS = np.array([np.isin(FEATURES, EVIDENCE[name]) for name in _WORDINGS])
_LEADS = [FEATURES.index(EVIDENCE[name][0]) for name in _WORDINGS]
_SAYABLE = np.array([phrase is not None for phrase in _SINGLES[:-1]])


def leading_reasons(ranker: Ranker, features: np.ndarray, tilts: np.ndarray) -> np.ndarray:
    """A code for each listed place, from its features and its tilts.

    Both are relative to the user's average candidate, so evidence is taken away by setting it to 0.
    """
    falls = ranker.falls(features, _MEMBERS)
    leads = features[:, _LEADS]
    falls = np.hstack([falls * (leads > 1e-3), falls * (leads < -1e-3), tilts]) * _SAYABLE[:, None]
    leading = np.argsort(-falls, axis=1, kind="stable")[:, :2]
    leading[np.take_along_axis(falls, leading, 1) < _SLIGHT] = _NOTHING
    return leading[:, 0] * len(_SINGLES) + leading[:, 1]


def as_phrases(codes: np.ndarray) -> pa.DictionaryArray:
    return _PHRASES.take(pa.array(codes.ravel(), mask=codes.ravel() == NO_REASON))
