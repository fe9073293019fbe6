"""What every registered model promises, plug-ins included."""

from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest

from serendip.models import MODELS, model_class
from serendip.models.base import NO_POI
from serendip.models.baselines.peers import Peer
from serendip.models.baselines.stacp import STACP

TRAINED = [name for name in MODELS if model_class(name).trains]
SEEDED = [name for name in MODELS if "seed" in model_class(name).model_fields]
GUARDED = range(0, 90, 7)
TINY = {
    "one check-in": [(0, 0, 9)],
    "one user": [(0, poi, poi) for poi in range(5)],
    "one POI": [(user, 0, 9) for user in range(5)],
    "two strangers": [(0, 0, 9), (1, 1, 20)],
    "everyone everywhere": [(user, poi, 9) for user in range(3) for poi in range(4)],
    "a devotee": [(0, 0, 9)] * 5000 + [(1, 0, 9), (1, 1, 9), (2, 2, 23)],
}
POSITIONS = {
    "some unknown": lambda known: np.where(np.arange(90)[:, None] % 3, known, np.nan),
    "latitudes alone": lambda known: known * [1, np.nan],
    "one known": lambda known: np.where(np.arange(90)[:, None] == 4, known, np.nan),
    "one address": lambda known: known * 0,
    "pole and date line": lambda known: np.where(known > known.mean(axis=0), [90, 180], [89.99, -179.9]),
}

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(params=list(MODELS))
def model(request):
    if issubclass(model_class(request.param), Peer) and not find_spec("implicit"):
        pytest.skip("the extra `peers` is not installed")
    return model_class(request.param)()


@pytest.fixture
def town(region_of, random_checkins):
    return region_of(random_checkins(), guarded=GUARDED)


def checked_lists(model, region, top_n=10):
    """Everyone's lists, which hold no gap and no visited, guarded or repeated place."""
    users = np.arange(region.matrix.shape[0])
    lists = model.rank(region, users, top_n)
    assert lists.pois.shape == lists.scores.shape == (len(users), top_n)
    for pois, scores, visited in zip(lists.pois, lists.scores, region.matrix.toarray(), strict=True):
        listed = pois[: np.count_nonzero(pois != NO_POI)]
        assert (listed >= 0).all()
        assert len(set(listed)) == len(listed)
        assert region.allowed[listed].all()
        assert not visited[listed].any()
        assert np.isfinite(scores[: len(listed)]).all()
    return lists


def assert_same(lists, others, rows=slice(None), columns=slice(None)):
    np.testing.assert_array_equal(lists.pois, others.pois[rows, columns])
    np.testing.assert_array_equal(lists.scores, others.scores[rows, columns])


@pytest.mark.parametrize("top_n", [1, 10, 200])
def test_lists_hold_only_new_and_allowed_places(model, town, top_n):
    assert (checked_lists(model, town, top_n).pois[:, 0] != NO_POI).mean() > 0.5


def test_scores_fall_and_ties_go_by_id(model, town):
    lists, ids = checked_lists(model, town, 200), np.argsort(town.id_order)
    for pois, scores in zip(lists.pois, lists.scores, strict=True):
        keys = [(-score, ids[poi]) for poi, score in zip(pois, scores, strict=True) if poi != NO_POI]
        assert keys == sorted(keys)


def test_a_second_run_gives_the_same_lists(model, town):
    assert_same(checked_lists(model, town), checked_lists(model, replace(town)))


@pytest.mark.parametrize("users", [[7], [0, 13, 39], [31, 2, 17], []])
def test_a_list_does_not_depend_on_who_else_is_asked_for(model, town, users):
    users = np.array(users, np.int64)
    assert_same(model.rank(replace(town), users, 10), checked_lists(model, town), users)


def test_the_region_is_left_as_it_was(model, town):
    arrays = [town.matrix.data, town.matrix.indices, town.allowed, town.coordinates, *town.history]
    before = [array.copy() for array in arrays]
    checked_lists(model, town)
    assert all(map(np.array_equal, arrays, before))


def test_facts_that_it_does_not_need_may_be_missing(model, town):
    fields = {"coordinates": "coordinates", "times": "history"}
    checked_lists(model, replace(town, **{fields[fact]: None for fact in fields if fact not in model.needs}))


@pytest.mark.parametrize("checkins", TINY.values(), ids=TINY)
def test_tiny_regions(model, region_of, checkins):
    checked_lists(model, region_of(checkins))


def test_no_list_where_everything_is_guarded(model, region_of, random_checkins):
    assert (checked_lists(model, region_of(random_checkins(), guarded=range(90))).pois == NO_POI).all()


@pytest.mark.parametrize("spoil", POSITIONS.values(), ids=POSITIONS)
def test_odd_and_unknown_positions(model, town, spoil):
    checked_lists(model, replace(town, coordinates=spoil(town.coordinates)))


def test_no_known_position(model, town):
    checked_lists(model, replace(town, coordinates=np.full((90, 2), np.nan)))


@pytest.mark.parametrize("model", SEEDED, indirect=True)
def test_each_seed_has_its_own_result_on_a_shared_region(model, town):
    reseeded = model.model_copy(update={"seed": 5})
    checked_lists(model, town)
    assert_same(checked_lists(reseeded, town), checked_lists(reseeded, replace(town)))


@pytest.mark.parametrize("degrees_apart", [0, 1], ids=["one town", "two towns"])
@pytest.mark.parametrize("model", TRAINED, indirect=True)
def test_a_checkerboard(model, region_of, degrees_apart):
    """Even users go to even POIs and odd users to odd ones, but nobody to the POI with their own number."""
    if isinstance(model, STACP) and not degrees_apart:
        pytest.skip("STACP fits the visited pairs alone, so only place or hour can speak against a POI")
    squares = [(user, poi) for user in range(40) for poi in range(user % 2, 40, 2) if poi != user]
    positions = (
        np.random.default_rng(0).normal(50, 0.005, (40, 2)) + np.arange(40)[:, None] % 2 * degrees_apart
    )
    region = region_of([(user, poi, 12) for user, poi in squares], positions)
    assert checked_lists(model, region).pois[:, 0].tolist() == region.id_order.tolist()
