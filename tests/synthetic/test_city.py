import numpy as np
import pandas as pd
import pytest

from serendip.errors import InputError
from serendip.graph.vectors import category_similarity
from serendip.synthetic import write_city
from serendip.synthetic.themes import CATEGORIES, THEMES


@pytest.fixture(scope="module")
def city(tmp_path_factory):
    return pd.read_csv(write_city(tmp_path_factory.mktemp("city")).checkins, parse_dates=["timestamp"])


def test_file_has_the_promised_columns_and_size(city):
    assert list(city) == ["user_id", "poi_id", "poi_name", "category", "latitude", "longitude", "timestamp"]
    assert city.notna().all(axis=None)
    assert city.timestamp.dt.tz is not None
    assert city.timestamp.is_monotonic_increasing
    assert city.user_id.nunique() == 600
    assert len(city) == pytest.approx(40_000, rel=0.02)
    assert 80 <= city.category.nunique() <= 100


def test_a_poi_is_described_one_way(city):
    assert (city.groupby("poi_id")[["poi_name", "category", "latitude", "longitude"]].nunique() == 1).all(
        axis=None
    )


def test_every_category_is_distinct_and_has_a_vector():
    assert len(set(CATEGORIES)) == len(CATEGORIES)
    assert category_similarity(CATEGORIES)[1] == []


def test_everyone_has_a_workplace_and_a_home_of_their_own(city):
    homes = city[city.category == "Home (private)"]
    assert (
        len(homes.groupby(["user_id", "poi_id"])) == homes.user_id.nunique() == homes.poi_id.nunique() == 600
    )
    assert city[city.category.isin(THEMES["work"].common)].user_id.nunique() == 600


def test_hours_suit_the_category(city):
    hours = city.timestamp.dt.hour
    assert hours[city.category == "Coffee Shop"].between(6, 12).mean() > 0.9
    assert hours[city.category == "Bar"].between(3, 18).mean() < 0.05


def test_most_users_have_twenty_relevant_and_unexpected_places(city):
    visited = (pd.crosstab(city.user_id, city.poi_id) > 0).to_numpy(float)
    neighbours = visited @ visited.T >= 3
    relevant = (neighbours @ visited > 0) & (visited == 0) & (visited.sum(axis=0) >= 3)
    together = visited.T @ visited / len(visited)
    alone = together.diagonal()
    with np.errstate(divide="ignore", invalid="ignore"):
        npmi = np.where(together > 0, np.log(together / np.outer(alone, alone)) / -np.log(together), -1)
    assert ((relevant & (visited @ npmi < 0)).sum(axis=1) >= 20).mean() > 0.9


def test_taste_carries_over_to_new_places(city):
    firsts = city.drop_duplicates(["user_id", "poi_id"])
    nightlife = firsts.category.isin(THEMES["nightlife"].common)
    early = firsts.timestamp < firsts.timestamp.median()
    shares = nightlife.groupby([firsts.user_id, early]).mean().unstack()
    assert shares[True].corr(shares[False]) > 0.4


def test_the_seed_decides_the_bytes(tmp_path):
    for name, seed in {"first": 1, "again": 1, "other": 2}.items():
        write_city(tmp_path / name, users=20, seed=seed)
    first, again, other = (
        (tmp_path / name / "checkins.csv").read_bytes() for name in ("first", "again", "other")
    )
    assert first == again != other


def test_one_user_is_enough(tmp_path):
    assert set(pd.read_csv(write_city(tmp_path, users=1).checkins).user_id) == {"u1"}
    assert (tmp_path / "README.txt").read_text().startswith("Synthetic data")


@pytest.mark.parametrize("name", ["checkins.csv", "README.txt"])
def test_existing_files_are_left_alone(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"already has {name}"):
        write_city(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_file_is_not_a_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot write to"):
        write_city(tmp_path / "file")


@pytest.mark.parametrize(("arguments", "message"), [({"users": 0}, "one user"), ({"seed": -1}, "seed")])
def test_bad_arguments_write_nothing(tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        write_city(tmp_path, **arguments)
    assert not any(tmp_path.iterdir())
