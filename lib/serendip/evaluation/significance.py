"""Bootstrap intervals, and paired tests between models, from sums over groups of users."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr

from serendip.evaluation.metrics import ACCURACY, f_measure
from serendip.evaluation.pairing import METRICS, POPULATIONS, Sums
from serendip.warehouse.tables import TABLES

_RESAMPLES = 2000
_ROUNDING = 1e-12
_ENDS = (2.5, 97.5)
_NAMES = (*METRICS, "f_measure")


class _Estimate(NamedTuple):
    """One metric in one population: a's mean among the users that it shares with b, by a and b."""

    means: np.ndarray
    resampled: np.ndarray
    users: np.ndarray
    groups: np.ndarray


def uncertainty(sums: Sums, models: Sequence[str], n: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tables `intervals` and `comparisons`."""
    intervals, comparisons = [], []
    for labels, estimate in _estimates(sums):
        intervals += [{"n": n, **labels, **row} for row in _intervals(estimate, models)]
        comparisons += [{"n": n, **labels, **row} for row in _comparisons(estimate, models)]
    return (
        pd.DataFrame(intervals, columns=TABLES["intervals"].columns),
        pd.DataFrame(comparisons, columns=TABLES["comparisons"].columns),
    )


def _estimates(sums: Sums) -> Iterator[tuple[dict[str, str], _Estimate]]:
    everything = _Estimate(
        _means(np.ones((1, len(sums.totals))), sums)[0],
        _means(_resamples(len(sums.totals)), sums),
        _per_metric(sums.counts.sum(axis=0)),
        _per_metric((sums.counts > 0).sum(axis=0)),
    )
    for (p, population), (m, metric) in product(enumerate(POPULATIONS), enumerate(_NAMES)):
        # The other metrics have no value for a user without a list in any case.
        if population == "all" or metric in (*ACCURACY, "f_measure"):
            estimate = _Estimate(*(array[..., p, :, :, m] for array in everything))
            yield {"population": population, "metric": metric}, estimate


def _intervals(estimate: _Estimate, models: Sequence[str]) -> Iterator[dict[str, object]]:
    for a, model in enumerate(models):
        if users := estimate.users[a, a]:
            low, high = _interval(estimate.resampled[:, a, a], estimate.groups[a, a])
            yield {"model": model, "users": users, "value": estimate.means[a, a], "low": low, "high": high}


def _comparisons(estimate: _Estimate, models: Sequence[str]) -> list[dict[str, Any]]:
    rows = []
    for a, b in combinations(range(len(models)), 2):
        if users := estimate.users[a, b]:
            values = {"value_a": estimate.means[a, b], "value_b": estimate.means[b, a]}
            difference, groups = values["value_a"] - values["value_b"], estimate.groups[a, b]
            resampled = estimate.resampled[:, a, b] - estimate.resampled[:, b, a]
            low, high = _interval(resampled, groups)
            test = {"low": low, "high": high, "p_value": _p_value(difference, resampled, groups)}
            pair = {"model_a": models[a], "model_b": models[b], "users": users, "difference": difference}
            rows.append(pair | values | test)
    adjusted = holm(np.array([row["p_value"] for row in rows]))
    return [row | {"p_adjusted": p_value} for row, p_value in zip(rows, adjusted, strict=True)]


def holm(p_values: np.ndarray) -> np.ndarray:
    """The i-th smallest of m is multiplied by m - i + 1, and none falls below a smaller one's. NaN stays."""
    order, adjusted = np.argsort(p_values, kind="stable"), np.empty(len(p_values))
    factors = np.count_nonzero(~np.isnan(p_values)) - np.arange(len(p_values))
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * factors), 1)
    return adjusted


def _resamples(groups: int) -> np.ndarray:
    """How often each group is drawn in each resample."""
    draws = np.random.default_rng(0).integers(max(groups, 1), size=(_RESAMPLES, groups))
    cells = draws + groups * np.arange(_RESAMPLES)[:, None]
    return np.bincount(cells.ravel(), minlength=draws.size).reshape(draws.shape).astype(float)


def _means(weights: np.ndarray, sums: Sums) -> np.ndarray:
    """For each row of weights on the groups, the mean of each of `_NAMES`."""
    totals, counts = (np.tensordot(weights, part, 1) for part in sums)
    with np.errstate(invalid="ignore"):
        means = totals / counts
    precision, recall = (means[..., METRICS.index(name)] for name in ("precision", "recall"))
    return np.concatenate([means, f_measure(precision, recall)[..., None]], axis=-1)


def _per_metric(counts: np.ndarray) -> np.ndarray:
    """The F-measure has the users of precision."""
    return counts[..., [*range(len(METRICS)), METRICS.index("precision")]].astype(np.int64)


def _interval(resampled: np.ndarray, groups: int) -> tuple[float, float]:
    """One user says nothing of how users vary."""
    return tuple(np.percentile(resampled[~np.isnan(resampled)], _ENDS)) if groups > 1 else (np.nan, np.nan)


def _p_value(difference: float, resampled: np.ndarray, groups: int) -> float:
    """Student's t, with the bootstrap's standard error."""
    if groups < 2:
        return np.nan
    error = np.nanstd(resampled) * np.sqrt(groups / (groups - 1))
    with np.errstate(divide="ignore"):
        return 2 * stdtr(groups - 1, -abs(difference) / error) if abs(difference) > _ROUNDING else 1.0
