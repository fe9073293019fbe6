"""The neural model (section 4.3.3): one hidden layer from topics to music."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from serendip.config.music import SynthesisSettings
from serendip.sylar.synthesis.examples import Examples

_ITERATIONS = 200


class NeuralModel(NamedTuple):
    """The weights of the two layers. The first row of each holds its biases, as in Eq. 4.6."""

    hidden: np.ndarray
    output: np.ndarray

    @classmethod
    def learn(cls, examples: Examples, settings: SynthesisSettings) -> "NeuralModel":
        """Minimises `error` by L-BFGS."""
        inputs, units, outputs = examples.topics.shape[1], settings.hidden_units, examples.music.shape[1]

        def network(weights: np.ndarray) -> "NeuralModel":
            hidden, output = np.split(weights, [(inputs + 1) * units])
            return cls(hidden.reshape(-1, units), output.reshape(-1, outputs))

        def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
            error, gradients = network(weights).error(examples, settings.weight_decay)
            return error, np.concatenate(gradients, axis=None)

        start = np.random.default_rng(settings.seed).normal(
            0, 0.1, (inputs + 1) * units + (units + 1) * outputs
        )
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
