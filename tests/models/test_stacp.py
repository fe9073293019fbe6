"""STACP on planted activity centres and hours, and its parts against their equations."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import multivariate_normal

from serendip.geography import km_of, unit_vectors
from serendip.models.base import NO_POI
from serendip.models.baselines import centres, hourly
from serendip.models.baselines.poisson import poisson_factors
from serendip.models.baselines.stacp import STACP

# Four districts of 30 POIs, some 50 km apart. One lies across the date line.
DISTRICTS = np.array([(-17.0, 180.0), (-17.5, 179.9), (-17.0, 179.5), (-17.5, -179.6)])
USERS = np.arange(48)
WORK, HOME = USERS % 4, (USERS % 4 + 1 + USERS // 4 % 3) % 4


@pytest.fixture
def commuters(region_of):
    """Each user spends the day in one district and the evening in another, twelve hours ahead of UTC."""
    rng = np.random.default_rng(0)
    positions = rng.normal(DISTRICTS.repeat(30, axis=0), 0.005)
    positions[:, 1] = (positions[:, 1] + 180) % 360 - 180
    checkins = [
        (user, 30 * district + poi, hour)
        for user in USERS
        for district, hours in ((WORK[user], (8, 17)), (HOME[user], (18, 7)))
        for poi in rng.choice(30, 10, replace=False)
        for hour in hours
    ]
    return region_of(checkins, positions, utc_offset=12)


def districts_listed(region, **settings):
    pois = STACP(**settings).rank(region, USERS, 5).pois
    assert (pois != NO_POI).all()
    return np.argsort(region.id_order)[pois] // 30


def test_lists_stay_in_the_users_own_districts(commuters):
    listed = districts_listed(commuters)
    assert ((listed == WORK[:, None]) | (listed == HOME[:, None])).all()


@pytest.mark.parametrize(
    ("settings", "district"),
    [
        ({"work_weight": 1}, WORK),
        ({"work_weight": 0}, HOME),
        ({"work_weight": 1, "work_starts": 18, "work_ends": 8}, HOME),
    ],
)
def test_each_state_has_its_own_centre_by_the_local_hour(commuters, settings, district):
    assert (districts_listed(commuters, **settings) == district[:, None]).all()


def test_the_planted_centres_are_found(commuters):
    found = centres.find_centres(commuters.matrix, commuters, 15, 0.02, 0.2)
    assert np.diff(found.starts).tolist() == [2] * len(USERS)
    km = km_of(np.linalg.norm(found.points[:, None] - unit_vectors(*DISTRICTS.T), axis=2))
    assert km.min(axis=1).max() < 1
    assert (np.sort(km.argmin(axis=1).reshape(-1, 2)) == np.sort(np.column_stack([WORK, HOME]))).all()


def test_hours_tell_apart_places_that_the_same_people_visit(region_of):
    """Everyone goes to cafés (0 to 9) in the morning and bars (10 to 19) at night, but for two newcomers."""
    checkins = [(user, poi, 7 if poi < 10 else 22) for user in range(2, 30) for poi in range(20)]
    checkins += [(0, poi, 7) for poi in range(5)] + [(1, poi, 22) for poi in range(10, 15)]
    region = region_of(checkins, np.full((20, 2), 50.0))
    listed = np.argsort(region.id_order)[STACP().rank(region, np.arange(2), 5).pois]
    assert np.sort(listed).tolist() == [[5, 6, 7, 8, 9], [15, 16, 17, 18, 19]]


def test_a_user_without_a_centre_gets_no_padding(region_of):
    region = region_of([(0, 0, 9), (0, 1, 20), *[(1, poi, 9) for poi in range(5)]])
    assert (STACP().rank(region, np.array([0]), 3).pois == NO_POI).all()


def test_closeness_follows_the_multi_centre_gaussian_model(region_of):
    positions = np.array([(0, 0), (0.1, 0), (0, 0.08), (0.2, 0.1), (0.16, 0.02), (0.25, 0.05), (2, 2)]) + 40
    groups = [[0, 0, 0, 0, 1, 2, 2], [3, 3, 3, 4, 5]]
    region = region_of([(0, poi, 9) for poi in [*groups[0], *groups[1], 6]], positions)
    points = unit_vectors(*positions.T)
    found = centres.find_centres(region.matrix, region, 15, 0.02, 0.2)
    weights, densities, km = np.array([7, 5]) ** 0.2, [], []
    for members in (positions[group] for group in groups):
        mean, covariance = members.mean(axis=0), np.cov(members.T) + centres._RIDGE * np.identity(2)
        densities.append(multivariate_normal(mean, covariance).pdf(positions[:6]))
        km.append(km_of(np.linalg.norm(points[:6] - unit_vectors(*mean), axis=1)))
    expected = weights / weights.sum() @ (densities / np.sum(densities, axis=0) / (1 + np.array(km)))
    (scores,) = centres.closeness(found, 0, 1, positions, points)
    assert scores[:6] == pytest.approx(expected)
    assert 0 < scores[6] < scores[:6].min()


def test_an_hourly_update_follows_the_equations():
    rng = np.random.default_rng(0)
    counts = rng.poisson(0.15, (3, 24, 8))
    counts[0, [23, 0], 0] = 1
    damped, is_active = counts / (counts + 1), counts.any(axis=2)
    users, pois = rng.random((3, 24, 4)) * is_active[:, :, None], rng.random((8, 4))
    tastes, updated = users[is_active].astype(np.float32), pois.astype(np.float32)
    hours = hourly.active_hours(csr_array(counts.reshape(-1, 8)), np.flatnonzero(is_active))
    hourly.update(hours, tastes, updated, np.float32(2), np.float32(1.5))

    estimates = users @ pois.T * (counts > 0)
    unit = damped / np.maximum(np.linalg.norm(damped, axis=2, keepdims=True), 1e-30)
    for hour in range(24):
        pull = 1.5 * (unit[:, hour] * unit[:, hour - 1]).sum(axis=1, keepdims=True)
        above = damped[:, hour] @ pois + pull * users[:, hour - 1]
        users[:, hour] *= np.sqrt(above / (estimates[:, hour] @ pois + (pull + 2) * users[:, hour] + 1e-30))
    above, below = (np.einsum("uhp,uhf->pf", values, users) for values in (damped, estimates))
    assert tastes == pytest.approx(users[is_active], rel=1e-4)
    assert updated == pytest.approx(pois * np.sqrt(above / (below + 2 * pois)), rel=1e-4)


def test_a_poisson_step_follows_the_equations():
    counts = np.random.default_rng(0).poisson(1, (5, 7))
    (users, pois), stepped = (
        poisson_factors(csr_array(counts), np.random.default_rng(1), 30, 20, 0.2, 1e-4, steps)
        for steps in (0, 1)
    )
    excess = (counts / (users @ pois.T) - 1) * (counts > 0)
    users = users + 1e-4 * (excess @ pois + 19 / users - 5)
    assert stepped[0] == pytest.approx(users, rel=1e-5)
    assert stepped[1] == pytest.approx(pois + 1e-4 * (excess.T @ users + 19 / pois - 5), rel=1e-5)
