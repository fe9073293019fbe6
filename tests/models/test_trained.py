"""The shared top-N routine, and the settings of the models that use it."""

from dataclasses import replace

import numpy as np
import pytest

from serendip.config import load_settings
from serendip.errors import MissingDataError, SettingsError, SetupError
from serendip.models import model_class, trained
from serendip.models.base import NO_POI
from serendip.models.baselines import peers

SCORES = np.random.default_rng(1).choice([-2.0, 0.0, 1.0, 3.0, np.nan, trained.UNLISTED], (40, 90))


class Given(trained.Trained):
    def train(self, region, candidates):
        region.memo["trainings"] = region.memo.get("trainings", 0) + 1
        return lambda block: SCORES[block][:, candidates]


@pytest.mark.parametrize("top_n", [1, 7, 100])
def test_lists_are_the_sorted_scores_across_blocks(region_of, random_checkins, monkeypatch, top_n):
    monkeypatch.setattr(trained, "_SCORES_AT_A_TIME", 500)
    region, users = region_of(random_checkins(), guarded=[1, 2, 3]), np.arange(39, 0, -2)
    for user, listed in zip(users, Given().rank(region, users, top_n).pois, strict=True):
        possible = region.allowed & np.isfinite(SCORES[user]) & (region.matrix.toarray()[user] == 0)
        best = sorted((poi for poi in region.id_order if possible[poi]), key=lambda poi: -SCORES[user, poi])
        assert listed.tolist() == (best + [NO_POI] * top_n)[:top_n]


def test_a_region_is_trained_on_once_for_each_choice_of_settings(region_of, random_checkins):
    region = region_of(random_checkins())
    for user, seed in enumerate([0, 0, 1, 0, 1]):
        Given(seed=seed).rank(region, np.array([user]), 5)
    assert region.memo["trainings"] == 2


@pytest.mark.parametrize("name", ["stacp", "lglmf", "rank_geofm"])
def test_the_seed_matters(region_of, random_checkins, name):
    region = region_of(random_checkins())
    first, second = (model_class(name)(seed=seed).rank(region, np.arange(40), 5) for seed in (0, 1))
    assert not np.array_equal(first.scores, second.scores, equal_nan=True)


@pytest.mark.parametrize(("name", "fact"), [("stacp", "history"), ("lglmf", "coordinates")])
def test_a_missing_fact_is_explained(region_of, random_checkins, name, fact):
    with pytest.raises(MissingDataError, match="choose another model"):
        model_class(name)().rank(replace(region_of(random_checkins()), **{fact: None}), np.arange(2), 5)


@pytest.mark.parametrize(
    "setting", ["stacp.work_ends=25", "lglmf.radius_km=nan", "rank_geofm.factors=0", "lglmf.seed=-1"]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(SettingsError, match=setting.partition("=")[0]):
        load_settings(overrides=[setting])


@pytest.mark.parametrize("name", ["als", "item_knn"])
def test_a_peer_without_its_library_says_what_to_install(monkeypatch, name):
    monkeypatch.setattr(peers, "find_spec", lambda name: None)
    with pytest.raises(SetupError, match=r"pip install 'serendip\[peers\]'"):
        load_settings().build_model(name)


def test_item_knn_by_cosine_sums_the_cosines(region_of, random_checkins):
    pytest.importorskip("implicit")
    region = region_of(random_checkins())
    visited = region.matrix.sign().toarray()
    unit = visited / np.linalg.norm(visited, axis=0)
    scorer = peers.ItemKNN(weighting="cosine", count_exponent=0).train(region, np.arange(90))
    assert np.maximum(scorer(slice(0, 40)), 0) == pytest.approx(visited @ unit.T @ unit, rel=1e-5)
