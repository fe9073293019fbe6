"""`discovery_plus` on a synthetic town of two districts, where the right answers are plain."""

import json
from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError
from scipy.sparse import csr_array

from serendip.errors import WarehouseError
from serendip.models.base import NO_POI
from serendip.models.lists import count_faults, fill
from serendip.models.neighbours import neighbour_visitors
from serendip.models.novelty import novelties_in, novelty
from serendip.models.plus import DiscoveryPlus
from serendip.models.plus.features import FEATURES
from serendip.models.plus.ranker import Ranker
from serendip.models.plus.splitting import earlier
from serendip.models.plus.survey import Survey
from serendip.models.region import NO_CATEGORY, History, Region
from serendip.models.unexpectedness import mean_npmi

USERS, POIS, KINDS = 240, 400, 10
EVERYONE = np.arange(USERS)
MODEL = DiscoveryPlus(gives_way=False)
UNTRAINED = MODEL.train([])


def region_of(users, pois, poi_count=POIS, min_visitors=3):
    """Check-ins in the order given, an hour apart. Even POIs are in the west, and odd ones 20 km east."""
    order = np.argsort(users, kind="stable")
    users, pois, times = np.array(users)[order], np.array(pois)[order], order * 3600
    matrix = csr_array((np.ones(len(users), np.int64), (users, pois)), shape=(users.max() + 1, poi_count))
    numbers = np.arange(poi_count, dtype=np.int32)
    allowed = (np.bincount(matrix.indices, minlength=poi_count) >= min_visitors) & (numbers != 7)
    coordinates = np.column_stack([50 + numbers * 37 % 100 / 5000, 8 + numbers % 2 * 0.28])
    history = History(users, pois, times, times)
    return Region(matrix, allowed, numbers, numbers // 2 % KINDS, np.identity(KINDS), 1, coordinates, history)


def checkins():
    """Nine visits in ten are in the user's own district, and low numbers are popular. User 0 came once."""
    chance = np.random.default_rng(1)
    users = chance.permutation(np.repeat(EVERYONE, [1, *chance.integers(8, 30, USERS - 1)]))
    districts = (users + (chance.random(len(users)) < 0.1)) % 2
    return users, 2 * (POIS / 2 * chance.random(len(users)) ** 2).astype(int) + districts


@pytest.fixture(scope="module")
def town():
    region = region_of(*checkins())
    return replace(region, ranker=MODEL.train([MODEL.examples(region, 20_000)]))


def weighing(**weights):
    linear = np.array([weights.get(name, 0) for name in FEATURES], np.float32)
    return Ranker.untrained()._replace(linear=linear).to_json()


def tastes_for(user, kind):
    return csr_array(([30], ([user], [kind])), shape=(USERS, KINDS))


def assert_promises_hold(region, users, lists):
    listed = lists.pois != NO_POI
    assert count_faults(lists.pois, region.visits, users, region.allowed) == 0
    assert (mean_npmi(region.visits, users, lists.pois)[listed] < 0).all()
    assert not (novelty(novelties_in(region), region.visits, users, lists.pois) < 0.5).any()
    assert neighbour_visitors(region.visits, users, lists.pois, 1)[listed & ~lists.by_taste].all()
    assert np.array_equal(np.isfinite(lists.scores), listed)
    assert not (np.diff(lists.scores) > 0).any()
    assert np.array_equal(lists.reasons.is_valid(), listed.ravel())


def lacking(region, what):
    times = region.history.times
    some_times = np.where(region.history.users % 3, times, np.nan)
    some_positions = np.where(region.id_order[:, None] % 5, region.coordinates, np.nan)
    changes = {
        "nothing": {},
        "times": {"history": None},
        "all times": {"history": region.history._replace(times=times * np.nan, local_times=times * np.nan)},
        "some times": {"history": region.history._replace(times=some_times, local_times=some_times)},
        "coordinates": {"coordinates": None},
        "all coordinates": {"coordinates": region.coordinates * np.nan},
        "some coordinates": {"coordinates": some_positions},
        "categories": {"categories": np.full(POIS, NO_CATEGORY, np.int32), "similarity": np.empty((0, 0))},
        "some categories": {"categories": np.where(region.id_order % 3, region.categories, NO_CATEGORY)},
    }
    return replace(region, **changes[what])


@pytest.mark.parametrize("ranker", ["its own", "borrowed", "untrained"])
@pytest.mark.parametrize(
    "what",
    [
        "nothing",
        *(f"{share}{fact}" for fact in ("times", "coordinates") for share in ("", "all ", "some ")),
        "categories",
        "some categories",
    ],
)
def test_lists_keep_the_promises_and_stay_in_the_users_district(town, what, ranker):
    rankers = {"its own": None, "borrowed": town.ranker, "untrained": UNTRAINED}
    region = replace(lacking(town, what), ranker=rankers[ranker])
    assert_promises_hold(region, EVERYONE, lists := MODEL.rank(region, EVERYONE, 10))
    assert (lists.pois[1:] != NO_POI).all()
    assert np.mean(lists.pois[1:] % 2 == EVERYONE[1:, None] % 2) > (0.6 if "coordinates" in what else 0.8)


@pytest.mark.parametrize("seed", range(30))
def test_tiny_regions(seed):
    chance = np.random.default_rng(seed)
    user_count, poi_count = chance.choice([1, 2, 5, 12]), chance.choice([1, 3, 9, 30])
    users = np.repeat(np.arange(user_count), chance.integers(1, 8, user_count))
    region = region_of(users, chance.integers(poi_count, size=len(users)), poi_count, 1 + seed % 3)
    region = replace(region, tastes=csr_array(chance.integers(2, size=(user_count, KINDS))))
    assert_promises_hold(
        region, np.arange(user_count), DiscoveryPlus().rank(region, np.arange(user_count), 5)
    )


@pytest.mark.parametrize("with_checkins", [EVERYONE % 2, EVERYONE * 0])
def test_users_who_have_only_test_checkins_get_no_list(town, with_checkins):
    matrix = csr_array(town.matrix.toarray() * with_checkins[:, None])
    region = replace(town, matrix=matrix, allowed=(matrix > 0).sum(axis=0) >= 3, history=None, ranker=None)
    assert np.array_equal(MODEL.rank(region, EVERYONE, 5).pois[:, 0] != NO_POI, with_checkins)


@pytest.mark.parametrize(("users", "top_n"), [(EVERYONE[:0], 5), (EVERYONE[:9], 1000)])
def test_no_users_or_long_lists(town, users, top_n):
    lists = DiscoveryPlus().rank(town, users, top_n)
    assert lists.pois.shape == (len(users), top_n)
    assert_promises_hold(town, users, lists)


def test_a_list_does_not_depend_on_who_else_is_asked_for(town):
    region = replace(town, tastes=tastes_for(0, 3))
    together = MODEL.rank(region, EVERYONE, 10)
    for users in ([0], [200, 5, 131], EVERYONE[::7]):
        apart = MODEL.rank(replace(region), np.array(users), 10)
        assert np.array_equal(apart.pois, together.pois[users])
        assert np.array_equal(apart.scores, together.scores[users], equal_nan=True)
        assert (
            apart.reasons.to_pylist()
            == np.reshape(together.reasons.to_pylist(), (-1, 10))[users].ravel().tolist()
        )


def test_training_repeats_for_a_seed_in_any_order_of_regions(town):
    def trained(model, order):
        regions = [town, lacking(town, "times")][::order]
        return model.train([model.examples(region, 10_000) for region in regions])

    assert trained(MODEL, 1) == trained(MODEL, -1) != trained(DiscoveryPlus(seed=1), 1)


@pytest.mark.parametrize("budget", [0, 1_000, 10_000])
def test_examples_fill_most_of_their_budget_and_no_more(town, budget):
    assert budget / 2 <= MODEL.examples(town, budget).gains.size <= budget


def test_training_finds_the_feature_that_tells(town):
    examples = MODEL.examples(town, 20_000)
    telling = FEATURES.index("returns")
    examples.features[..., telling] = examples.gains > 0
    scores = Ranker.from_json(MODEL.train([examples])).scores(examples.features.transpose(0, 2, 1))
    best = np.where(examples.counts > 0, scores, -np.inf).argmax(axis=1)
    assert np.mean(examples.gains[np.arange(len(best)), best] > 0) > 0.95


def test_a_split_hides_the_latest_checkins_and_guards_what_only_they_made_common():
    region = region_of([0, 0, 1, 1, 2, 2, 3, 3], [0, 1, 0, 1, 1, 0, 0, 2], poi_count=3)
    known = earlier(region, 0.5, False, np.random.default_rng(0))
    assert known.matrix.toarray().tolist() == [[1, 0, 0], [1, 0, 0], [0, 1, 0], [1, 0, 0]]
    assert (region.allowed.tolist(), known.allowed.tolist()) == ([True, True, False], [True, False, False])


def test_a_ranker_with_other_features_is_refused(town):
    other = json.dumps(json.loads(town.ranker) | {"features": ["height"]})
    with pytest.raises(WarehouseError, match="Train it again"):
        MODEL.rank(replace(town, ranker=other), EVERYONE, 5)


def test_adventure_lists_less_known_places_of_more_kinds(town):
    lists = [
        DiscoveryPlus(adventure=level, gives_way=False).rank(town, EVERYONE[1:], 8).pois
        for level in (0, 0.5, 1)
    ]
    fame = [town.visitors[pois].mean() for pois in lists]
    kinds = [sum(len(set(row)) for row in town.categories[pois]) for pois in lists]
    assert fame[0] > fame[1] > fame[2]
    assert kinds[0] < kinds[1] < kinds[2]


@pytest.mark.parametrize("what", ["nothing", "categories"])
def test_receptiveness_gives_each_user_their_own_adventure(town, what):
    region = lacking(town, what)
    openness = Survey(region).receptiveness
    lists = DiscoveryPlus(receptiveness=1).rank(region, EVERYONE, 8)
    assert_promises_hold(region, EVERYONE, lists)
    assert openness.min() < 0.4 < 0.6 < openness.max()
    for user in openness.argmin(), openness.argmax():
        own, usual = (
            DiscoveryPlus(adventure=level).rank(region, np.array([user]), 8)
            for level in (openness[user], 0.5)
        )
        assert lists.pois[user].tolist() == own.pois[0].tolist()
        assert lists.scores[user] == pytest.approx(own.scores[0], rel=1e-4, nan_ok=True)
        assert lists.scores[user] != pytest.approx(usual.scores[0], rel=1e-4, nan_ok=True)


@pytest.mark.parametrize(
    "setting", [{"adventure": 1.1}, {"adventure": float("nan")}, {"receptiveness": 2}, {"seed": -1}]
)
def test_bad_settings(setting):
    with pytest.raises(ValidationError):
        DiscoveryPlus(**setting)


@pytest.mark.parametrize("step", [1, 2])
def test_a_traveller_gets_the_kind_of_place_that_they_like_elsewhere(town, step):
    liked = (town.categories[town.matrix.indices[0]] + step) % KINDS
    region = replace(town, tastes=tastes_for(0, liked) + tastes_for(1, liked))
    lists = DiscoveryPlus().rank(region, EVERYONE, 5)
    assert_promises_hold(region, EVERYONE, lists)
    with_tastes, without = (
        np.flatnonzero((pois != NO_POI) & (town.categories[pois] == liked))
        for pois in (lists.pois[0], DiscoveryPlus().rank(town, EVERYONE, 5).pois[0])
    )
    assert len(with_tastes) > len(without)
    assert lists.by_taste[0, with_tastes].all()
    assert "other regions" in lists.reasons[with_tastes[0]].as_py()
    assert not lists.by_taste[1:].any()


@pytest.mark.parametrize(
    ("weights", "reason"),
    [
        ({"near_walk": 1}, "near the user's places"),
        ({"visitors": 1}, "widely visited"),
        ({"visitors": -1}, "little known"),
        ({"kind": 1}, "a kind of place that the user goes to"),
        ({"near_base": 1}, "near where the user goes most"),
        ({"near_odd": 1}, "near the most out-of-the-way of the user's places"),
        ({"odd_kind": 1}, "like the least usual of the user's places"),
        ({"affinity": 10}, "a kind of place that goes with the user's kinds"),
        ({"alongside": 1}, "found by others just before or after the user's places"),
        ({"alike": 1}, "visited by people who go to the same places"),
        ({"alike": 1, "near_walk": 1000}, "near the user's places"),
    ],
)
def test_the_first_reason_is_what_the_ranker_weighs(town, weights, reason):
    lists = DiscoveryPlus(adventure=0, compactness=0, gives_way=False).rank(
        replace(town, ranker=weighing(**weights)), EVERYONE[1:], 1
    )
    assert {phrase.split("; ")[0] for phrase in lists.reasons.to_pylist()} == {reason}


def test_giving_way_only_shortens_lists_and_fills_them_with_better_known_places(town):
    region = replace(town, ranker=weighing(visitors=3))
    whole, short = (model.rank(region, EVERYONE, 10).pois for model in (MODEL, DiscoveryPlus()))
    assert np.array_equal(short, np.where(short == NO_POI, NO_POI, whole))
    assert (short == NO_POI).sum() > (whole == NO_POI).sum()
    for pois in whole, short:
        fill(pois, town.visits, EVERYONE, town.ranked_by(town.visitors))
    assert town.visitors[short].sum() > town.visitors[whole].sum()


def test_compactness_keeps_a_list_in_one_district(town):
    region = replace(town, ranker=weighing(visitors=1))
    lists = (DiscoveryPlus(compactness=level, gives_way=False).rank(region, EVERYONE, 10) for level in (0, 1))
    loose, tight = ((some.pois[1:] % 2).std(axis=1).mean() for some in lists)
    assert tight < 0.8 * loose
