"""Bootstrap intervals, and paired tests between models, from sums over groups of users."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import stdtr

from serendip.evaluation.metrics import ACCURACY, f_measure
from serendip.evaluation.pairing import METRICS, POPULATIONS, Sums
from serendip.warehouse.tables import TABLES

_RESAMPLES = 2000
_ENDS = (2.5, 97.5)
_NAMES = (*METRICS, "f_measure")


def uncertainty(sums: Sums, models: Sequence[str], n: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tables `intervals` and `comparisons`."""
    means, users = _means(np.ones((1, len(sums.totals))), sums)[0], _per_metric(sums.counts.sum(axis=0))
    groups, resampled = _per_metric((sums.counts > 0).sum(axis=0)), _means(_resamples(len(sums.totals)), sums)
    intervals, comparisons = [], []
    for p, m in np.ndindex(len(POPULATIONS), len(_NAMES)):
        # The other metrics have no value for a user without a list in any case.
        if POPULATIONS[p] == "served" and _NAMES[m] not in (*ACCURACY, "f_measure"):
            continue
        key = (n, POPULATIONS[p], _NAMES[m])
        for a in np.flatnonzero(users[p, :, :, m].diagonal()):
            ends = _interval(resampled[:, p, a, a, m], groups[p, a, a, m])
            intervals.append((models[a], *key, users[p, a, a, m], means[p, a, a, m], *ends))
        pairs = [pair for pair in combinations(range(len(models)), 2) if users[p, *pair, m]]
        tests = []
        for a, b in pairs:
            values, differences = (
                (means[p, a, b, m], means[p, b, a, m]),
                resampled[:, p, a, b, m] - resampled[:, p, b, a, m],
            )
            test = _paired_test(values[0] - values[1], differences, groups[p, a, b, m])
            tests.append((models[a], models[b], *key, users[p, a, b, m], *values, *test))
        adjusted = holm(np.array([test[-1] for test in tests]))
        comparisons += [(*test, p_adjusted) for test, p_adjusted in zip(tests, adjusted, strict=True)]
    return pd.DataFrame(intervals, columns=TABLES["intervals"].columns), pd.DataFrame(
        comparisons, columns=TABLES["comparisons"].columns
    )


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


def _paired_test(difference: float, resampled: np.ndarray, groups: int) -> tuple[float, ...]:
    """The difference, its interval, and the p-value of Student's t with the bootstrap's standard error."""
    if groups < 2:
        return difference, np.nan, np.nan, np.nan
    error = np.nanstd(resampled) * np.sqrt(groups / (groups - 1))
    with np.errstate(divide="ignore"):
        p_value = 2 * stdtr(groups - 1, -abs(difference) / error) if abs(difference) > 1e-12 else 1.0
    return difference, *_interval(resampled, groups), p_value
