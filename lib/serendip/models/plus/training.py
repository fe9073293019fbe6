"""Fits the ranker, so that a softmax over a user's candidates favours those that they went on to visit."""

import numpy as np

from serendip.models.plus.examples import Examples
from serendip.models.plus.ranker import PRIOR, Ranker

_FEWEST_CASES = 30
_NETWORKS = 3
_UNITS = 32
_CASES_PER_STEP = 64
_FEWEST_STEPS, _MOST_STEPS = 150, 500
_RATE = 0.01
# How many cases' worth of evidence holds the weights at the prior.
_DECAY = 50


def fitted(examples: Examples, seed: int) -> Ranker:
    if len(examples.gains) < _FEWEST_CASES:
        return Ranker.untrained()
    chance = np.random.default_rng(seed)
    sample = examples.features[examples.counts > 0][::7].astype(float)
    means, deviations = sample.mean(axis=0).astype(np.float32), sample.std(axis=0).astype(np.float32)
    # A feature that never varies keeps its prior weight, in case it does in some other region.
    varies = deviations > 1e-3
    scales = np.where(varies, deviations, 1)
    inputs = examples.features - means
    inputs *= varies / scales
    gains = examples.gains / examples.gains.sum(axis=1).mean()
    scaled, networks = Examples(inputs, gains, examples.counts), []
    for _ in range(_NETWORKS):
        hidden = chance.standard_normal((_UNITS, len(means)), np.float32) * varies / len(means) ** 0.5
        start = Ranker(PRIOR * scales, hidden, *np.zeros((2, _UNITS), np.float32))
        networks.append(_descended(start, scaled, chance))
    linear, hidden, biases, output = _averaged(networks)
    return Ranker(linear / scales, hidden / scales, biases - (hidden / scales) @ means, output)


def _averaged(networks: list[list[np.ndarray]]) -> Ranker:
    """One wide network that gives the mean of their scores, which varies less with the seed than each."""
    linear, hidden, biases, output = zip(*networks, strict=True)
    return Ranker(
        np.mean(linear, axis=0), np.vstack(hidden), np.hstack(biases), np.hstack(output) / len(networks)
    )


def _descended(start: Ranker, examples: Examples, chance: np.random.Generator) -> list[np.ndarray]:
    """Adam on random batches, with the weights averaged over the second half of the steps."""
    count = len(examples.gains)
    steps = min(_FEWEST_STEPS + count // 10, _MOST_STEPS)
    weights = [part.copy() for part in start]
    priors = [start.linear, 0, 0, 0]
    speeds, energies, averages = ([np.zeros_like(part) for part in weights] for _ in range(3))
    for step in range(1, steps + 1):
        batch = chance.integers(count, size=_CASES_PER_STEP)
        for index, gradient in enumerate(_gradients(weights, *(part[batch] for part in examples))):
            gradient += _DECAY / count * (weights[index] - priors[index])
            speeds[index] += 0.1 * (gradient - speeds[index])
            energies[index] += 0.01 * (gradient**2 - energies[index])
            spread = np.sqrt(energies[index] / (1 - 0.99**step)) + 1e-6
            weights[index] -= _RATE * speeds[index] / (1 - 0.9**step) / spread
            averages[index] += (weights[index] - averages[index]) / max(step - steps // 2, 1)
    # Weights that have decayed to almost nothing would make every product with them slow.
    return [np.where(np.abs(part) < 1e-6, 0, part) for part in averages]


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
