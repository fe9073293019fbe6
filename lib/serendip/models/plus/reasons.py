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
    "outings": Wording("often found just before or after the user's places"),
    "nearness": Wording("near the user's places"),
    "kind": Wording("a kind of place that the user goes to"),
    "taste": Wording("a kind of place that the user goes to in other regions"),
    "rhythm": Wording("busy at the times when the user goes out"),
    "fame": Wording("widely visited", "little known"),
    "trend": Wording("has had new visitors lately", "long established"),
    "loyalty": Wording("its visitors come back", "a place for a one-off visit"),
    "appeal": Wording("a kind of place that people go on to discover"),
}
_CLOSE_TO_OTHERS = "close to other places that suit the user"
_SINGLES = [*(wording[side] for side in range(2) for wording in _WORDINGS.values()), _CLOSE_TO_OTHERS, None]
_NOTHING = len(_SINGLES) - 1
_PHRASES = pa.array(
    [
        "; ".join(filter(None, (first, second))) or "among the best of few candidates"
        for first in _SINGLES
        for second in _SINGLES
    ]
).dictionary_encode()
_MEMBERS = np.array([np.isin(FEATURES, EVIDENCE[name]) for name in _WORDINGS], np.float32)
_LEADS = [FEATURES.index(EVIDENCE[name][0]) for name in _WORDINGS]
_SAYABLE = np.array([phrase is not None for phrase in _SINGLES[:-1]])


def leading_reasons(
    ranker: Ranker, inputs: np.ndarray, tilt: dict[str, np.ndarray], eligible: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    """A code for each chosen column. Evidence is taken away by giving it the user's average candidate's."""
    shares = (eligible / np.maximum(eligible.sum(axis=1, keepdims=True), 1)).astype(np.float32)[:, :, None]

    def chosen_and_excess(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chosen = values[np.arange(len(columns))[:, None], :, columns].transpose(0, 2, 1)
        return chosen, chosen - values @ shares

    chosen, excess = chosen_and_excess(inputs)
    falls = ranker.falls(chosen, excess, _MEMBERS)
    _, tilted = chosen_and_excess(np.stack([tilt["fame"], tilt["reach"]], axis=1))
    falls[:, list(_WORDINGS).index("fame")] += tilted[:, 0]
    leads = excess[:, _LEADS]
    falls = np.hstack([falls * (leads > 1e-3), falls * (leads < -1e-3), tilted[:, 1:]]) * _SAYABLE[:, None]
    leading = np.argsort(-falls, axis=1, kind="stable")[:, :2]
    leading[np.take_along_axis(falls, leading, 1) < _SLIGHT] = _NOTHING
    return leading[:, 0] * len(_SINGLES) + leading[:, 1]


def as_phrases(codes: np.ndarray) -> pa.DictionaryArray:
    return _PHRASES.take(pa.array(codes.ravel(), mask=codes.ravel() == NO_REASON))
