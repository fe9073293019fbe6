"""The neural model (section 4.3.3): one hidden layer from topics to music."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from serendip.config.content.music import SynthesisSettings
from serendip.sylar.synthesis.examples import Examples

_ITERATIONS = 100


class NeuralModel(NamedTuple):
    """The weights of the two layers. The first row of each holds its biases, as in Eq. 4.6."""

    hidden: np.ndarray
    output: np.ndarray

    @classmethod
    def learn(cls, examples: Examples, settings: SynthesisSettings) -> "NeuralModel":
        """The decay grows as chance correlations do, so that one setting serves any amount of data."""
        centre, spread = examples.topics.mean(axis=0), max(np.sqrt(examples.topics.var(axis=0).sum()), 1e-6)
        decay = settings.weight_decay * np.sqrt(examples.counts.sum() * examples.music.shape[1])
        standard = examples._replace(topics=(examples.topics - centre) / spread)
        hidden, output = cls._fitted(standard, decay, settings.hidden_units, settings.seed)
        slopes = hidden[1:] / spread
        return cls(np.vstack([hidden[0] - centre @ slopes, slopes]), output)

    @classmethod
    def _fitted(cls, examples: Examples, decay: float, units: int, seed: int) -> "NeuralModel":
        """Minimises `error` by L-BFGS."""
        first, second = (examples.topics.shape[1] + 1) * units, (units + 1) * examples.music.shape[1]

        def network(weights: np.ndarray) -> "NeuralModel":
            return cls(weights[:first].reshape(-1, units), weights[first:].reshape(units + 1, -1))

        def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
            error, gradients = network(weights).error(examples, decay)
            return error, np.concatenate(gradients, axis=None)

        start = np.random.default_rng(seed).normal(0, 0.1, first + second)
        found = minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS})
        return network(found.x)

    def music_for(self, topics: np.ndarray) -> np.ndarray:
        """Eq. 4.5, with tanh as h."""
        return _layer(np.tanh(_layer(topics, self.hidden)), self.output)

    def error(self, examples: Examples, decay: float) -> tuple[float, list[np.ndarray]]:
        """Half the sum of squared errors and of `decay` × squared weights; its gradients (Eq. 4.10)."""
        units = np.tanh(_layer(examples.topics, self.hidden))
        misses = _layer(units, self.output) - examples.music
        output_deltas = misses * examples.counts[:, None]
        hidden_deltas = (1 - units**2) * (output_deltas @ self.output[1:].T)
        layers = ((examples.topics, hidden_deltas, self.hidden), (units, output_deltas, self.output))
        gradients = [
            np.vstack([deltas.sum(axis=0), inputs.T @ deltas + decay * weights[1:]])
            for inputs, deltas, weights in layers
        ]
        size = sum(np.square(weights[1:]).sum() for weights in self)
        return (np.vdot(misses, output_deltas) + decay * size) / 2, gradients


def _layer(inputs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return inputs @ weights[1:] + weights[0]
