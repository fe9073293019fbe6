"""Rank-GeoFM's influence and steps against their equations."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from scipy.special import expit

from serendip.geography import km_of, unit_vectors
from serendip.models.baselines.influence import influence_tiles, spread
from serendip.models.baselines.rank_geofm import RankGeoFM
from serendip.models.baselines.violations import learn


def influence(positions, neighbours):
    weights = np.zeros((len(positions), len(positions)), np.float32)
    tiles = influence_tiles(unit_vectors(*positions.T), neighbours)
    spread(tiles, np.identity(len(positions), np.float32), weights)
    return weights


@pytest.mark.parametrize("neighbours", [1, 20, 300])
def test_influence_falls_with_distance_over_the_nearest_others(neighbours):
    positions = np.random.default_rng(0).normal(50, 0.02, (150, 2))
    km = km_of(cdist(*[unit_vectors(*positions.T)] * 2))
    np.fill_diagonal(km, np.inf)
    expected = (km.argsort().argsort() < neighbours) / np.maximum(km, 0.5)
    weights = influence(np.vstack([(np.nan, np.nan), positions]), neighbours)
    np.testing.assert_allclose(weights[1:, 1:], expected / expected.sum(axis=1, keepdims=True), rtol=1e-5)
    assert not weights[0].any()


def test_a_poi_among_many_at_one_address_is_not_its_own_neighbour():
    weights = influence(np.zeros((60, 2)), 4)
    assert not weights.diagonal().any()
    assert (weights == 0.25).sum(axis=1).tolist() == [4] * 60


def shortened(row, limit):
    return row * min(1, limit / np.linalg.norm(row))


@pytest.mark.parametrize(("offset", "draws"), [(70, 1), (0, 71), (68, 3), (95, 76)])
def test_a_step_follows_the_equations_and_weighs_the_rank_that_its_draws_suggest(offset, draws):
    model = RankGeoFM(factors=2, learning_rate=0.1)
    training = model.start(csr_array(np.eye(1, 100, dtype=int)), np.random.default_rng(0))
    user, poi, rival = np.array([(0.9, 0.4, 0.1, 0.1), (0.2, 0.9, 0.3, 0.1), (0.1, 0.5, -0.2, 0.4)])
    training.users[:], training.pois[:] = user, -1
    training.pois[[0, 70]] = poi, rival
    luck = np.array([(0, (offset + 0.5) / 100)])
    learn(training, np.arange(1), np.arange(100, dtype=np.uint32), training.users @ training.pois.T, luck)

    chance = expit(user @ rival + 0.3 - user @ poi)
    size = 0.1 * sum(1 / rank for rank in range(1, 100 // draws + 1)) * chance * (1 - chance)
    user += size * (poi - rival)
    assert training.users[0] == pytest.approx([*shortened(user[:2], 1), *shortened(user[2:], 0.2)], 1e-5)
    assert training.pois[0] == pytest.approx([*shortened(poi[:2] + size * user[:2], 1), *poi[2:]], 1e-5)
    assert training.pois[70] == pytest.approx([*shortened(rival[:2] - size * user[:2], 1), *rival[2:]], 1e-5)


def test_visited_places_are_ranked_by_their_checkins(region_of):
    region = region_of([(0, poi, 9) for poi in range(4) for _ in range(poi + 1)])
    (scores,) = RankGeoFM(epochs=300).train(region, region.id_order)(slice(0, 1))
    assert scores.argsort().tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("seed", range(3))
def test_geography_draws_lists_to_the_home_town_where_users_share_no_place(region_of, seed):
    users = np.arange(40)
    towns = users.repeat(10) % 4
    positions = np.random.default_rng(0).normal(50 + towns[:, None], 0.005, (400, 2))
    region = region_of([(poi // 10, poi, 9) for poi in range(400)], positions)

    def share_at_home(geo_weight):
        lists = RankGeoFM(neighbours=20, geo_weight=geo_weight, epochs=100, seed=seed).rank(region, users, 10)
        return (towns[lists.pois] == users[:, None] % 4).mean()

    assert share_at_home(1) > share_at_home(0) + 0.2
