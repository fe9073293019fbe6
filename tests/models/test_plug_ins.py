"""Models from other packages, each installed as a folder on the path."""

import re
import sys
from pathlib import Path

import numpy as np
import pytest

from serendip.config import load_settings
from serendip.errors import SettingsError, SetupError
from serendip.models import BUILT_IN, MODELS, model_class
from serendip.models.plug_ins import declared
from serendip.models.popularity import Popularity

MANUAL = Path(__file__).parents[2] / "docs/models.md"


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(entry, source="", package="my_models"):
        metadata = tmp_path / f"{package}-1.0.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text(f"Name: {package}\nVersion: 1.0\n")
        (metadata / "entry_points.txt").write_text(f"[serendip.models]\n{entry}\n")
        (tmp_path / f"{package}.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)
        declared.cache_clear()

    yield install
    declared.cache_clear()
    sys.modules.pop("my_models", None)


def test_the_manuals_plug_in_runs_with_its_own_settings(install, region_of):
    (source,) = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    install("regulars = my_models:Regulars", source)
    settings = load_settings(overrides=["model=regulars", "regulars.min_checkins=3"])
    region = region_of([(0, 0, 9), (1, 1, 9), (1, 1, 9), *[(1, 2, 9)] * 3])
    lists = settings.build_model("regulars").rank(region, np.array([0]), 2)
    assert lists.pois.tolist() == [[region.id_order[2], -1]]


def test_a_plug_in_is_listed_and_suggested_without_being_imported(install):
    install("regulars = my_models:Regulars", "raise RuntimeError")
    assert list(MODELS)[: len(BUILT_IN)] == list(BUILT_IN)
    assert "regulars" in list(MODELS)
    with pytest.raises(SettingsError, match="Did you mean 'regulars'"):
        load_settings(overrides=["model=regular"])


def test_built_in_models_read_no_metadata():
    declared.cache_clear()
    load_settings(overrides=["model=popularity"]).build_model("popularity")
    assert declared.cache_info().misses == 0


def test_a_plug_in_cannot_take_a_built_in_name(install):
    install("popularity = my_models:Impostor")
    assert model_class("popularity") is Popularity
    assert list(MODELS).count("popularity") == 1
    assert len(MODELS) == len(list(MODELS))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import not_installed", "cannot be loaded: ModuleNotFoundError"),
        ("", "cannot be loaded: AttributeError"),
        ("Mine = 3", "is not a subclass"),
        ("from serendip.models import Model\nclass Mine(Model): pass", "with all of its methods"),
    ],
)
def test_a_broken_plug_in_is_named_with_its_package(install, source, cause):
    install("mine = my_models:Mine", source)
    with pytest.raises(SetupError, match=f"'mine', my_models:Mine in my_models, .*{cause}"):
        model_class("mine")


def test_two_plug_ins_cannot_share_a_name(install):
    install("mine = my_models:Mine")
    install("mine = theirs:Mine", package="theirs")
    with pytest.raises(SetupError, match="in my_models and theirs:Mine in theirs"):
        model_class("mine")
