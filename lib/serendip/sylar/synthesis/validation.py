"""Cross-validation with the measures of Table 6.6."""

import numpy as np
import pyarrow as pa

from serendip.config.content.music import SynthesisSettings
from serendip.sylar.synthesis.examples import Pairs
from serendip.sylar.synthesis.model import MODELS, Synthesis
from serendip.sylar.synthesis.verdicts import MATCHED, verdicts
from serendip.warehouse.content.music import SYNTHESIS_METRICS


def folds_by_text(pairs: Pairs, count: int, seed: int) -> list[np.ndarray]:
    """Which pairs each fold holds out. A text's pairs stay together, so no text is tested on itself."""
    texts, positions = np.unique(pairs.text, return_inverse=True)
    fold = np.random.default_rng(seed).permutation(len(texts))[positions] % count
    return [fold == number for number in np.unique(fold)]


def matched(
    synthesis: Synthesis, mixtures: np.ndarray, pairs: Pairs, threshold: float
) -> dict[str, np.ndarray]:
    """For each model, whether it matches each pair. A neutral track is not matched."""
    texts, positions = np.unique(pairs.text, return_inverse=True)
    tracks, answers = synthesis.scale.standard(pairs.features), {}
    for model in MODELS:
        positive, negative = (
            synthesis.scale.distances(np.square(music[positions] - tracks).sum(axis=1))
            for music in synthesis.music_for(model, mixtures[texts])
        )
        answers[model] = verdicts(positive, negative, threshold) == MATCHED
    return answers


def cross_validate(
    whole: Synthesis, mixtures: np.ndarray, pairs: Pairs, settings: SynthesisSettings
) -> pa.Table:
    """Rows of `SYNTHESIS_METRICS`, over the pairs of all folds; none if a fold leaves a side empty.

    Each fold learns its own scale and sides. The topics of `whole` serve all, for they saw no judgement.
    """
    folds = folds_by_text(pairs, settings.folds, settings.seed)
    if not all(pairs.where(~held).two_sided for held in folds):
        return SYNTHESIS_METRICS.arrow.empty_table()
    answers = {model: np.zeros_like(pairs.suits) for model in MODELS}
    for held in folds:
        learned = Synthesis.learn(whole.feature_names, whole.topics, mixtures, pairs.where(~held), settings)
        for model, answer in matched(learned, mixtures, pairs.where(held), settings.threshold).items():
            answers[model][held] = answer
    return scored(answers, pairs.suits)


def scored(answers: dict[str, np.ndarray], suits: np.ndarray) -> pa.Table:
    """The models beside a fair coin's expectation, and beside matching every track, which F flatters."""
    baselines = {"random": np.full(len(suits), 0.5), "always": np.ones(len(suits))}
    chance = measures(baselines["random"], suits)
    rows = [
        {"model": model, "metric": metric, "value": value, "improvement": value / chance[metric] - 1}
        for model, answer in (baselines | answers).items()
        for metric, value in measures(answer, suits).items()
    ]
    return pa.Table.from_pylist(rows, SYNTHESIS_METRICS.arrow)


def measures(answer: np.ndarray, suits: np.ndarray) -> dict[str, float]:
    """`answer` is the chance that each pair is matched. Precision is 0 where none is."""
    hits, matches = float(answer[suits].sum()), float(answer.sum())
    return {
        "accuracy": (hits + np.count_nonzero(~suits) - (matches - hits)) / len(suits),
        "precision": hits / matches if matches else 0,
        "recall": hits / suits.sum(),
        "f_measure": 2 * hits / (matches + suits.sum()),
    }
