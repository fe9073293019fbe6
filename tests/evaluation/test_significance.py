import numpy as np
import pytest
from scipy import stats

from serendip.evaluation.pairing import METRICS, Sums
from serendip.evaluation.significance import holm, uncertainty


def tables(values):
    """Each user is a group, and has the same value for every metric."""
    users, models = values.shape
    totals = np.broadcast_to(values[:, None, :, None, None], (users, 2, models, models, len(METRICS)))
    intervals, comparisons = uncertainty(Sums(totals, np.ones(totals.shape)), list("abc")[:models], 20)
    return (table.query("population == 'all' and metric == 'recall'") for table in (intervals, comparisons))


def test_intervals_and_tests_agree_with_students_on_normal_values():
    chance = np.random.default_rng(0)
    values = chance.normal(5, 1, (400, 1)) + chance.normal([0, 0.03, 0.2], 0.2, (400, 3))
    intervals, comparisons = tables(values)
    ends = stats.ttest_1samp(values, 0).confidence_interval()
    assert pytest.approx(np.array(ends), abs=0.01) == intervals[["low", "high"]].to_numpy().T
    student = [stats.ttest_rel(values[:, a], values[:, b]).pvalue for a, b in ((0, 1), (0, 2), (1, 2))]
    assert np.log(comparisons["p_value"]).tolist() == pytest.approx(np.log(student), rel=0.1)
    assert comparisons["p_adjusted"].tolist() == holm(comparisons["p_value"].to_numpy()).tolist()


def test_equal_models_do_not_differ_and_one_user_proves_nothing():
    _, same = tables(np.random.default_rng(0).random((50, 1)).repeat(2, axis=1))
    assert same[["difference", "p_value"]].to_numpy().tolist() == [[0, 1]]
    intervals, alone = tables(np.array([[0.1, 0.9]]))
    assert intervals["low"].isna().all()
    assert alone["p_adjusted"].isna().all()


def test_holm_on_a_worked_example():
    adjusted = holm(np.array([0.01, 0.04, np.nan, 0.03, 0.005]))
    assert adjusted == pytest.approx([0.03, 0.06, np.nan, 0.06, 0.02], nan_ok=True)
