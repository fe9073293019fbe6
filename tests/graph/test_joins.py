from itertools import combinations, permutations

import pytest

from cities import assert_same_rows, random_city, rows_of, tables_of
from serendip import covisits, incidence, neighbourhoods
from serendip.config.settings import PrivacySettings

CITIES = {f"city {seed}": random_city(seed) for seed in range(40)}
CITIES["large"] = random_city(3, users=260, pois=150)


@pytest.fixture(scope="module")
def tables(spark):
    return [spark.createDataFrame(table) for table in tables_of(CITIES)]


def test_incidence_counts_per_region(spark):
    visits = [("x", "u", "p"), ("x", "u", "p"), ("y", "u", "p"), ("x", "v", "p")]
    counted = incidence(spark.createDataFrame(visits, "region string, user_id string, poi_id string"))
    assert sorted(rows_of(counted)) == [("x", "u", "p", 2), ("x", "v", "p", 1), ("y", "u", "p", 1)]


@pytest.mark.parametrize("alpha", [1, 2, 4])
def test_neighbourhoods(tables, alpha):
    expected = [
        (region, user, other, shared)
        for region, city in CITIES.items()
        for user, other in permutations(city.places, 2)
        if (shared := len(city.places[user] & city.places[other])) >= alpha
    ]
    assert sorted(rows_of(neighbourhoods(tables[0], alpha))) == sorted(expected)


@pytest.mark.parametrize(
    "privacy", [PrivacySettings(), PrivacySettings(min_visitors=1, exclude_categories=[])]
)
def test_covisits(tables, privacy):
    expected = [
        (region, a, b, both, city.npmi(a, b))
        for region, city in CITIES.items()
        for a, b in combinations(sorted(city.allowed(privacy)), 2)
        if (both := len(city.visitors[a] & city.visitors[b])) >= privacy.min_visitors
    ]
    assert any(row[4] == 1 for row in expected)
    assert_same_rows(rows_of(covisits(*tables[:2], privacy)), expected, 4)
