from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree

from serendip.errors import InputError
from serendip.synthetic import write_world
from serendip.synthetic.atlas import city_shares

SCALE = 0.01


class World(NamedTuple):
    checkins: pd.DataFrame
    pois: pd.DataFrame
    cities: pd.DataFrame


def read_world(inputs):
    def read(path, names):
        return pd.read_csv(path, sep="\t", header=None).set_axis(names.split(), axis=1)

    return World(
        read(inputs.checkins, "user poi time offset"),
        read(inputs.pois, "poi latitude longitude category code"),
        read(inputs.cities, "name latitude longitude code country kind"),
    )


def kilometres(places):
    """Points on a sphere the size of the Earth."""
    north, east = np.radians(places.latitude), np.radians(places.longitude)
    return 6371 * np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return read_world(write_world(tmp_path_factory.mktemp("world"), scale=SCALE))


def test_scale_multiplies_users_pois_and_checkins(world):
    assert world.checkins.user.nunique() == 267_000 * SCALE
    assert len(world.pois) == pytest.approx(3_700_000 * SCALE, rel=0.05)
    assert len(world.checkins) == pytest.approx(33_300_000 * SCALE, rel=0.001)


def test_every_poi_is_listed_once_and_has_a_checkin(world):
    assert world.pois.poi.str.fullmatch("[0-9a-f]{24}").all()
    assert world.pois.poi.tolist() == sorted(set(world.checkins.poi))


def test_times_are_in_order_but_for_two_corrupt_ones(world):
    times = pd.to_datetime(world.checkins.time, format="%a %b %d %H:%M:%S +0000 %Y", errors="coerce")
    assert times.isna().sum() == 2
    assert times.dropna().is_monotonic_increasing
    assert (times.dt.day_name().str[:3] == world.checkins.time.str[:3])[times.notna()].all()


def test_offsets_give_local_hours(world):
    bars = world.checkins[world.checkins.poi.isin(world.pois.poi[world.pois.category == "Bar"])]
    local_hours = (bars.time.str[11:13].astype(int) + bars.offset // 60) % 24
    assert bars.offset.nunique() > 20
    assert local_hours.between(3, 18).mean() < 0.05


def test_it_has_the_flaws_of_the_real_files(world):
    assert 0.001 < world.checkins.duplicated().mean() < 0.005
    assert {name for name in world.pois.category if name.startswith("Caf")} == {"Caf\x1a", "Caf\x1a\x1a"}
    assert world.pois.category.nunique() == pytest.approx(430, abs=10)
    namesakes = world.cities[world.cities.name.duplicated(keep=False)]
    assert len(namesakes) == namesakes.code.nunique() == 2


def test_cities_are_far_apart_and_pois_lie_near_one(world):
    centres = KDTree(kilometres(world.cities))
    distance, city = centres.query(kilometres(world.pois))
    assert len(world.cities) == 415
    assert not centres.query_pairs(200)
    assert distance.max() < 25
    assert (world.cities.code.to_numpy()[city] == world.pois.code).all()


def test_people_travel_and_cities_are_skewed(world):
    _, city = KDTree(kilometres(world.cities)).query(kilometres(world.pois))
    cities = world.checkins.poi.map(pd.Series(city, world.pois.poi))
    assert 0.3 < (cities.groupby(world.checkins.user).nunique() > 1).mean() < 0.6
    assert cities.value_counts(normalize=True).max() == pytest.approx(0.09, abs=0.02)


def test_city_sizes_follow_the_real_ones(reference):
    real = pd.read_csv(reference / "data/checkins/global/city_counts.csv").checkins[:10]
    np.testing.assert_allclose(city_shares()[:10] * 33_300_000, real, rtol=0.25)


def test_the_seed_decides_the_bytes(tmp_path):
    def contents(name, seed):
        inputs = write_world(tmp_path / name, scale=0.001, seed=seed)
        return [Path(path).read_bytes() for path in (inputs.checkins, inputs.pois, inputs.cities)]

    assert contents("first", 1) == contents("again", 1) != contents("other", 2)


def test_one_user_is_enough(tmp_path):
    world = read_world(write_world(tmp_path, scale=4e-6))
    assert set(world.checkins.user) == {1}
    assert set(world.checkins.poi) == set(world.pois.poi)


def test_existing_files_are_left_alone(tmp_path):
    (tmp_path / "pois.tsv").write_text("mine")
    with pytest.raises(InputError, match=r"already has pois\.tsv"):
        write_world(tmp_path, scale=0.001)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("scale", [0, -1, 1e-9, float("nan"), float("inf")])
def test_scale_must_be_a_usable_number(tmp_path, scale):
    with pytest.raises(InputError, match="scale"):
        write_world(tmp_path, scale=scale)
