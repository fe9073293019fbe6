"""The evidence behind the features, on histories small enough to work out."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from serendip.models.base import NO_POI
from serendip.models.plus.affinities import Affinities
from serendip.models.plus.anchors import nearness_features
from serendip.models.plus.oddities import OddKinds
from serendip.models.plus.receptiveness import receptiveness_of
from serendip.models.plus.sequels import sequels
from serendip.models.plus.survey import Survey
from serendip.models.plus.trails import still_active, trails_of

FIRST = np.array([0])


def visits(*trails):
    """Each user's places in order, a day apart, one user after another."""
    return [(user, poi, 12) for user, trail in enumerate(trails) for poi in trail]


def test_receptiveness_rises_with_curiosity_unpredictability_and_variety():
    checkins = csr_array([[9] * 5, [2] * 5, [1] * 5, [0] * 5])
    habits = csr_array([[5, 0, 0], [4, 1, 0], [2, 2, 1], [0, 0, 0]])
    creature_of_habit, middling, explorer, unknown = receptiveness_of(checkins, habits)
    assert 0 < creature_of_habit < middling < explorer < 1
    assert unknown == 0.5


def test_without_habits_receptiveness_is_curiosity():
    found = receptiveness_of(csr_array([[9] * 5, [1] * 5]), csr_array((2, 1)))
    assert found.tolist() == [0.375, 0.625]


def test_categories_that_go_together_foretell_each_other():
    counts = csr_array(np.array([[1, 0, 0, 0]] + [[1, 1, 0, 0], [0, 0, 1, 1]] * 50, np.float32))
    _, partner, *others = Affinities(counts).lifts(FIRST)[0]
    assert partner > 1 > max(others)


def test_rare_categories_count_as_one():
    affinities = Affinities(csr_array(np.tri(400, dtype=np.float32)))
    lifts = affinities.lifts(np.array([7]))[0]
    assert affinities.weights.shape == (256, 256)
    assert len(lifts) == 400
    assert len(set(lifts[255:])) == 1


def test_a_category_visited_once_is_odder_than_a_usual_one(region_of):
    survey = Survey(region_of(visits([0, 3, 6, 1], [2, 4, 5])))
    assert OddKinds(survey).likeness(FIRST)[0, :3] == pytest.approx([0.26, 0.76, 0.01])


def test_each_view_of_nearness_favours_its_own_sort_of_place(region_of):
    home, outing, by_home, by_outing = (50, 8), (50.2, 8), (50.001, 8), (50.201, 8)
    region = region_of(visits([0, 0, 0, 1, 2, 3], [4, 5]), [home, home, home, outing, by_home, by_outing])
    near = nearness_features(Survey(region), FIRST, region.id_order[None, 4:])
    favoured = {name: near[name][0].argmax() for name in ("near_base", "near_walk", "near_odd", "near_last")}
    assert favoured == {"near_base": 0, "near_walk": 0, "near_odd": 1, "near_last": 1}


def test_sequels_fade_with_steps_and_favour_what_comes_after(region_of):
    region = region_of(visits([0], [1, 0, 2, 3], [4]))
    scratch, pois = np.zeros(6, np.int32), np.append(region.id_order[1:], NO_POI).astype(np.int32)
    alongside, after = sequels(trails_of(region), scratch, FIRST, pois[None])[0]
    assert alongside / alongside.max() == pytest.approx([1, 1, 0.5, 0, 0])
    assert after / after.max() == pytest.approx([0.4, 1, 0.5, 0, 0])
    assert not scratch.any()


def test_users_who_take_turns_are_more_active_at_the_end_than_those_who_follow_each_other(region_of):
    in_turn = region_of([(user, poi, 12) for poi in range(5) for user in range(2)])
    following = region_of(visits(range(5), range(5)))
    assert still_active(trails_of(in_turn)) == pytest.approx(0.85)
    assert still_active(trails_of(following)) == pytest.approx(0.65)
    assert still_active(trails_of(replace(in_turn, history=None))) == 0
