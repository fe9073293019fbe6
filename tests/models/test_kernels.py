"""The kernels, without Spark, against the plain reading of the equations."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cities import assert_same_rows, city_of, random_city, rows_of, tables_of
from serendip.config import load_settings
from serendip.errors import CheckError
from serendip.graph.similarity import CategorySimilarity
from serendip.models import Model
from serendip.models.base import Lists
from serendip.scoring.contenders import Contender
from serendip.scoring.lists import list_rows
from serendip.scoring.numbering import number_region
from serendip.shipping.regions import with_region
from serendip.warehouse.dictionaries import with_dictionaries
from serendip.warehouse.tables import TABLES

MODELS = ("discovery_v1", "discovery_v2", "popularity")

checkins = st.dictionaries(
    st.tuples(st.sampled_from("abcdefgh"), st.sampled_from("ABCDEFGHIJKé")),
    st.integers(1, 3),
    min_size=1,
    max_size=60,
)
choices = st.fixed_dictionaries(
    {
        "alpha": st.integers(1, 5),
        "top_n": st.integers(1, 6),
        "fallback": st.booleans(),
        "privacy.min_visitors": st.integers(1, 3),
        "privacy.exclude_categories": st.sampled_from([[], ["Home (private)"], ["Bar", "Park"]]),
    }
)


def kernel_rows(city, chosen, models=None):
    incidence, pois, similarity = tables_of({"r": city})
    pois = with_dictionaries(pois.select(["poi_id", "category"]))
    numbered = number_region(
        with_dictionaries(incidence), pois, CategorySimilarity.from_table(similarity), chosen
    )
    models = models or {name: chosen.build_model(name) for name in MODELS}
    contenders = {name: Contender(model, chosen.alpha) for name, model in models.items()}
    (rows,) = list_rows(numbered, np.arange(len(city.places)), contenders, chosen.top_n, chosen.fallback)
    schema = TABLES["recommendations"].arrow
    return rows_of(with_region(rows, "r").select(schema.names).cast(schema))


def assert_follows_equations(city, chosen):
    expected = [row for model in MODELS for row in city.rows("r", model, chosen)]
    assert_same_rows(kernel_rows(city, chosen), expected, 5)


@settings(max_examples=200)
@given(checkins, st.integers(0, 99), choices)
def test_any_small_city(checkins, seed, choices):
    assert_follows_equations(city_of(checkins, seed), load_settings(overrides=choices))


@settings(max_examples=200)
@given(st.integers(0, 10_000), choices)
def test_skewed_cities_with_one_user_one_poi_or_a_pair_that_everyone_visits(seed, choices):
    assert_follows_equations(random_city(seed), load_settings(overrides=choices))


@pytest.mark.parametrize(("seed", "alpha"), [(1, 1), (2, 2), (3, 3)])
def test_a_city_with_many_words_of_users(seed, alpha):
    chosen = load_settings(overrides={"alpha": alpha, "top_n": 4, "privacy.min_visitors": 1})
    city = random_city(seed, users=1100, pois=1500)
    sample = sorted(city.places)[::40]
    listed = [row for row in kernel_rows(city, chosen) if row[1] == "discovery_v2" and row[6] == "model"]
    assert listed
    for user in sample:
        assert [row[4] for row in listed if row[2] == user] == city.ranking("discovery_v2", user, chosen)[:4]
    for _, _, user, _, poi, _, _, went, npmi, *_ in listed[::20]:
        assert went == len(city.neighbours(user, alpha) & city.visitors[poi])
        assert npmi == pytest.approx(city.mean_npmi(user, poi))


def test_discovery_lists_what_the_only_neighbour_alone_has_found():
    visits = {"ann": "ABCD", "bob": "AX", "cy": "XY", "di": "XY"}
    city = city_of({(user, poi): 1 for user, pois in visits.items() for poi in pois})
    chosen = load_settings(
        overrides={"alpha": 1, "fallback": False, "privacy": {"min_visitors": 1, "exclude_categories": []}}
    )
    assert [row[4] for row in kernel_rows(city, chosen) if row[1:3] == ("discovery_v1", "ann")] == ["X"]


def test_popularity_by_checkins():
    city = city_of({("a", "X"): 9, ("a", "Y"): 1, ("b", "Y"): 1, ("c", "Z"): 1})
    guards = {"min_visitors": 1, "exclude_categories": []}
    for by, expected in (("visitors", ["Y", "X"]), ("checkins", ["X", "Y"])):
        rows = kernel_rows(city, load_settings(overrides={"popularity.by": by, "privacy": guards}))
        assert [row[4] for row in rows if row[1:3] == ("popularity", "c")] == expected


def test_a_model_that_ignores_the_guards_publishes_nothing():
    class Careless(Model):
        def rank(self, region, users, top_n):
            return Lists(np.zeros((len(users), top_n), np.int32), np.ones((len(users), top_n)))

    with pytest.raises(CheckError, match="careless gave"):
        kernel_rows(random_city(4, 9, 8), load_settings(), {"careless": Careless()})
