"""LGLMF's two parts against their equations."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import expit

from serendip.geography import EARTH_RADIUS_KM
from serendip.models.base import NO_POI
from serendip.models.baselines.lglmf import LGLMF
from serendip.models.baselines.logistic import likelihood_gradient, logistic_factors


@pytest.fixture
def street(region_of):
    """User 0 is as fond of POI 0 as of POI 1, which is far off, and fondest of one without a position."""
    km_north = np.array([0, 100, np.nan, 3, 0.009, 0.011, 3, 9.9, 10.1, 100.5])
    positions = np.column_stack([np.degrees(km_north / EARTH_RADIUS_KM), np.zeros(10)])
    visits = [(0, poi) for poi in (0, 0, 1, 1, 2, 2, 2, 3)] + [(1, poi) for poi in (1, *range(4, 10))]
    return region_of([(*visit, 9) for visit in visits], positions)


def test_locality_is_a_disc_round_the_favourite_with_less_next_door_to_visits(street):
    (shares,) = LGLMF().locality(street, street.id_order[4:])(slice(0, 1))
    assert shares.tolist() == [0.75, 1, 0.75, 1, 0, 0]


def test_a_list_is_not_padded_from_beyond_the_disc(street):
    (pois,) = LGLMF().rank(street, np.array([0]), 6).pois
    assert set(pois[:4]) == set(street.id_order[4:8])
    assert pois[4:].tolist() == [NO_POI, NO_POI]


@pytest.mark.parametrize("scale", [1, 30])
def test_the_tiled_gradient_is_the_dense_one_even_at_extreme_odds(scale):
    rng = np.random.default_rng(0)
    weights = rng.poisson(0.05, (150, 700)).astype(np.float32) * 20
    own, other = scale * rng.standard_normal((150, 6), np.float32), rng.standard_normal((700, 6), np.float32)
    expected = (weights - (1 + weights) * expit(own.astype(float) @ other.T)) @ other
    assert likelihood_gradient(csr_array(weights), own, other) == pytest.approx(expected, abs=2e-3)


def test_training_ends_where_the_penalised_likelihood_is_flat():
    counts = np.random.default_rng(0).poisson(0.7, (12, 15))
    users, pois = logistic_factors(csr_array(counts), np.random.default_rng(1), 2, 0.6, 1.0, 600)
    weights = counts * (counts == 0).sum() / counts.sum()
    slopes = weights - (1 + weights) * expit(users @ pois.T)
    assert slopes @ pois[:, :2] == pytest.approx(0.6 * users[:, :2], abs=0.02)
    assert slopes.T @ users[:, :2] == pytest.approx(0.6 * pois[:, :2], abs=0.02)
    assert np.r_[slopes.sum(axis=0), slopes.sum(axis=1)] == pytest.approx(0, abs=0.02)
