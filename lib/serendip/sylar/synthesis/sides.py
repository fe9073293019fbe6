"""The positive or the negative side of a model, trusted as far as it holds for texts that it has not seen."""

from typing import NamedTuple

import numpy as np

from serendip.config.content.music import SynthesisSettings
from serendip.sylar.synthesis.content import ContentModel
from serendip.sylar.synthesis.examples import Examples
from serendip.sylar.synthesis.neural import NeuralModel
from serendip.sylar.synthesis.scale import LIMIT

Model = ContentModel | NeuralModel

_FOLDS = 4


class Side(NamedTuple):
    """A `trust` of 1 gives the model's music, and 0 the side's `mean` music for every text."""

    model: Model
    mean: np.ndarray
    trust: np.ndarray

    @classmethod
    def learn(cls, kind: type[Model], examples: Examples, settings: SynthesisSettings) -> "Side":
        trust = _trust(kind, examples, settings) if len(examples.counts) >= 2 * _FOLDS else 1.0
        return cls(kind.learn(examples, settings), examples.mean, np.array(trust))

    def music_for(self, topics: np.ndarray) -> np.ndarray:
        return (self.mean + self.trust * (self.model.music_for(topics) - self.mean)).clip(-LIMIT, LIMIT)


def _trust(kind: type[Model], examples: Examples, settings: SynthesisSettings) -> float:
    """The slope of held-out texts' real music on their predicted music, from 0 to 1.

    Unsuitable tracks often have little in common, and a side that imagines a pattern spoils every verdict.
    """
    fold = np.random.default_rng(settings.seed).permutation(len(examples.counts)) % _FOLDS
    agreement = claim = 0.0
    for number in range(_FOLDS):
        known, held = examples.where(fold != number), examples.where(fold == number)
        predicted = kind.learn(known, settings).music_for(held.topics) - known.mean
        agreement += held.counts @ (predicted * (held.music - known.mean)).sum(axis=1)
        claim += held.counts @ np.square(predicted).sum(axis=1)
    return min(max(agreement / claim, 0.0), 1.0) if claim else 0.0
