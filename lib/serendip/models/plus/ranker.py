"""The scorer: a weighted sum of the features, corrected by one hidden layer."""

import json
from typing import NamedTuple, Self

import numpy as np

from serendip.errors import WarehouseError
from serendip.models.plus.features import FEATURES

# The weights that training starts from, and that a region with nothing to learn from keeps.
_PRIOR = {
    "alike": 0.5,
    "near_door": 0.2,
    "near_recent": 0.15,
    "kind": 0.3,
    "taste": 0.5,
    "visitors": 0.6,
}
PRIOR = np.array([_PRIOR.get(name, 0) for name in FEATURES], np.float32)


class Ranker(NamedTuple):
    """A score is `linear` · x + `output` · max(`hidden` x + `biases`, 0)."""

    linear: np.ndarray
    hidden: np.ndarray
    biases: np.ndarray
    output: np.ndarray

    @classmethod
    def untrained(cls) -> Self:
        nothing = np.zeros(1, np.float32)
        return cls(PRIOR, np.zeros((1, len(PRIOR)), np.float32), nothing, nothing)

    @classmethod
    def from_json(cls, text: str) -> Self:
        saved = json.loads(text)
        if saved["features"] != list(FEATURES):
            raise WarehouseError(
                "The saved ranker of discovery_plus was trained by a version of Serendip with other "
                "features. Train it again, with `serendip recommend --set retrain=true`."
            )
        return cls(*(np.array(saved[name], np.float32) for name in cls._fields))

    def to_json(self) -> str:
        weights = {name: part.tolist() for name, part in self._asdict().items()}
        return json.dumps({"features": FEATURES, **weights})

    def scores(self, features: np.ndarray) -> np.ndarray:
        """Each user has matrix products of their own, so not even rounding depends on the other users."""
        units = self.hidden @ features
        units += self.biases[:, None]
        return self.linear @ features + self.output @ np.maximum(units, 0, out=units)

    def falls(self, features: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """By user, group and candidate, how far the score falls when the group's features are 0."""
        lessened = (features[:, :, None] * ~groups.T[:, :, None]).reshape(*features.shape[:2], -1)
        return self.scores(features)[:, None] - self.scores(lessened).reshape(len(features), len(groups), -1)
