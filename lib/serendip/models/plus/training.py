"""Fits the ranker, so that a softmax over a user's candidates favours those that they went on to visit."""

import numpy as np

from serendip.models.plus.examples import Examples
from serendip.models.plus.ranker import PRIOR, Ranker

_FEWEST_CASES = 30
_UNITS = 32
_CASES_PER_STEP = 64
_STEPS = 400
_RATE = 0.01
# How many cases' worth of evidence holds the hidden layer at nothing, and the linear part at the prior.
_HIDDEN_DECAY, _LINEAR_DECAY = 20.0, 20.0


def fitted(examples: Examples, seed: int) -> Ranker:
    """Adam on random batches, with the weights averaged over the second half of the steps."""
    count = len(examples.gains)
    if count < _FEWEST_CASES:
        return Ranker.untrained()
    chance = np.random.default_rng(seed)
    inputs, means, scales = _standardised(examples)
    gains = examples.gains / examples.gains.sum(axis=1).mean()
    start = Ranker(
        means,
        PRIOR * scales,
        chance.standard_normal((_UNITS, len(means)), np.float32)
        * inputs.any(axis=(0, 1))
        / len(means) ** 0.5,
        *np.zeros((2, _UNITS), np.float32),
    )
    weights = [part.copy() for part in start[1:]]
    speeds, energies, averages = ([np.zeros_like(part) for part in weights] for _ in range(3))
    for step in range(1, _STEPS + 1):
        batch = chance.integers(count, size=_CASES_PER_STEP)
        linear, hidden, biases, output = _gradients(
            weights, inputs[batch], gains[batch], examples.counts[batch]
        )
        linear += _LINEAR_DECAY / count * (weights[0] - start.linear)
        hidden += _HIDDEN_DECAY / count * weights[1]
        output += _HIDDEN_DECAY / count * weights[3]
        for index, gradient in enumerate((linear, hidden, biases, output)):
            speeds[index] += 0.1 * (gradient - speeds[index])
            energies[index] += 0.01 * (gradient**2 - energies[index])
            spread = np.sqrt(energies[index] / (1 - 0.99**step)) + 1e-6
            weights[index] -= _RATE * speeds[index] / (1 - 0.9**step) / spread
            averages[index] += (weights[index] - averages[index]) / max(step - _STEPS // 2, 1)
    return Ranker(means, averages[0] / scales, averages[1] / scales, *averages[2:])


def _standardised(examples: Examples) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The features in standard deviations from their means, 0 where unknown, and the means and deviations."""
    sample = np.ma.masked_invalid(examples.features[examples.counts > 0][::7].astype(float))
    means, deviations = sample.mean(axis=0).filled(0), sample.std(axis=0).filled(0)
    means, scales = means.astype(np.float32), np.where(deviations > 1e-3, deviations, 1).astype(np.float32)
    inputs = (examples.features - means) / scales
    inputs[np.isnan(inputs) | (deviations <= 1e-3)] = 0
    return inputs, means, scales


def _gradients(
    weights: list[np.ndarray], inputs: np.ndarray, gains: np.ndarray, counts: np.ndarray
) -> list[np.ndarray]:
    """Of the mean cross-entropy. Every product is of one case, too small for BLAS to share among threads."""
    linear, hidden, biases, output = weights
    units = inputs @ np.ascontiguousarray(hidden.T)
    units += biases
    np.maximum(units, 0, out=units)
    scores = np.where(counts > 0, inputs @ linear + units @ output, -np.inf)
    odds = counts * np.exp(scores - scores.max(axis=1, keepdims=True))
    errors = (odds * (gains.sum(axis=1) / odds.sum(axis=1))[:, None] - gains)[:, None] / len(inputs)
    passed = (units > 0).astype(np.float32).transpose(0, 2, 1)
    return [
        (errors @ inputs).sum(axis=(0, 1)),
        ((passed * errors) @ inputs).sum(axis=0) * output[:, None],
        (passed @ errors.transpose(0, 2, 1)).sum(axis=(0, 2)) * output,
        (errors @ units).sum(axis=(0, 1)),
    ]
