"""The kernels that pick places from scores."""

import numpy as np
import pytest

from serendip.models.base import NO_POI
from serendip.models.plus.choosing import choose, give_way
from serendip.models.plus.strongest import strongest


def test_a_repeated_kind_pays_once():
    scores = np.array([[9, 8.5, 8.25, 8, -np.inf]], np.float32)
    columns, chosen = choose(scores, np.array([[0, 0, 0, 1, 1]], np.int32), np.full((1, 5), -1.0), 5)
    assert columns.tolist() == [[0, 3, 1, 2, NO_POI]]
    assert chosen[0, :4].tolist() == [9, 8, 7.5, 7.25]


@pytest.mark.parametrize(
    ("worth", "shortest", "expected"),
    [
        ([1, 1, 1, 5, 5], 0, [3, 0, 4]),
        ([5, 5, 1, 9, 1], 0, [3, 0, NO_POI]),
        ([5, 5, 5, 1, 1], 0, [NO_POI] * 3),
        ([5, 5, 5, 1, 1], 1, [3, 0, NO_POI]),
        ([5, 5.1, 5, 5, 5], 0, [3, 0, 4]),
    ],
)
def test_a_list_ends_where_the_fallback_is_clearly_better(worth, shortest, expected):
    columns = np.array([[3, 0, 4]], np.int32)
    give_way(columns, np.array([worth], np.float32), np.array([[0, 1, 2]], np.int32), np.array([shortest]))
    assert columns.tolist() == [expected]


@pytest.mark.parametrize("count", [0, 1, 7, 50, 60])
def test_strongest_is_a_stable_sort_cut_short(count):
    values = np.random.default_rng(count).integers(9, size=50).astype(np.float32) / 7
    assert strongest(values, count).tolist() == sorted(np.argsort(-values, kind="stable")[:count])
