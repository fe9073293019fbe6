"""The scorer: a weighted sum of the features, corrected by one hidden layer."""

import json
from typing import NamedTuple, Self

import numpy as np

from serendip.errors import WarehouseError
from serendip.models.plus.features import FEATURES

# The weights that training starts from, and that a region with nothing to learn from keeps.
_PRIOR = {
    "alike": 0.5,
    "most_alike": 0.15,
    "same_outing": 0.15,
    "near_block": 0.15,
    "near_walk": 0.3,
    "kind": 0.5,
    "taste": 1.0,
    "visitors": 0.1,
}
PRIOR = np.array([_PRIOR.get(name, 0) for name in FEATURES], np.float32)


class Ranker(NamedTuple):
    """Features count by their distance from `means`, so one that a region lacks counts for nothing."""

    means: np.ndarray
    linear: np.ndarray
    hidden: np.ndarray
    biases: np.ndarray
    output: np.ndarray

    @classmethod
    def untrained(cls) -> Self:
        nothing = np.zeros(1, np.float32)
        return cls(np.zeros_like(PRIOR), PRIOR, np.zeros((1, len(PRIOR)), np.float32), nothing, nothing)

    @classmethod
    def from_json(cls, text: bytes) -> Self:
        saved = json.loads(text)
        if saved["features"] != list(FEATURES):
            raise WarehouseError(
                "The saved ranker of discovery_plus was trained by a version of Serendip with other "
                "features. Train it again."
            )
        return cls(*(np.array(saved[name], np.float32) for name in cls._fields))

    def to_json(self) -> bytes:
        return json.dumps(
            {"features": FEATURES} | {name: part.tolist() for name, part in self._asdict().items()}
        ).encode()

    def inputs(self, features: dict[str, np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
        """The features' distances from their means, by user, feature and candidate."""
        inputs = np.zeros((shape[0], len(FEATURES), shape[1]), np.float32)
        for name, values in features.items():
            index = FEATURES.index(name)
            np.subtract(values, self.means[index], out=inputs[:, index])
        return inputs

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        """Each user has matrix products of their own, so not even rounding depends on the other users."""
        units = self.hidden @ inputs
        units += self.biases[:, None]
        return self.linear @ inputs + self.output @ np.maximum(units, 0, out=units)

    def falls(self, inputs: np.ndarray, excess: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """By user, group and candidate, how far the score falls if a group's features lose their `excess`."""
        lessened = inputs[:, :, None] - excess[:, :, None] * groups.T[:, :, None]
        scores = self.scores(lessened.reshape(*inputs.shape[:2], -1)).reshape(len(inputs), len(groups), -1)
        return self.scores(inputs)[:, None] - scores
