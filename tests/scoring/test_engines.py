"""Both engines on Spark. Each random city is a region, so one query tests many."""

import numpy as np
import pytest

from cities import assert_same_rows, random_city, rows_of, tables_of
from serendip import load_settings, recommend
from serendip.errors import InputError, MissingDataError

CITIES = {f"city {seed}": random_city(seed) for seed in range(60)}
V2 = {"model": "discovery_v2"}
OPEN = {"privacy.min_visitors": 1, "privacy.exclude_categories": []}


@pytest.fixture(scope="module")
def tables(spark):
    return [spark.createDataFrame(table) for table in tables_of(CITIES)]


def expected_rows(settings):
    return [row for region, city in CITIES.items() for row in city.rows(region, settings.model, settings)]


@pytest.mark.parametrize("engine", ["kernel", "joins"])
@pytest.mark.parametrize(
    "choices",
    [
        {"model": "discovery_v1", "alpha": 1, "top_n": 3, **OPEN},
        {"model": "discovery_v2", "alpha": 2, **OPEN},
        {"model": "discovery_v2", "alpha": 3, "privacy.min_visitors": 2},
    ],
)
def test_engines_follow_the_equations(tables, engine, choices):
    settings = load_settings(overrides={"engine": engine, "fallback": False, **choices})
    expected = expected_rows(settings)
    assert len(expected) > 30
    assert_same_rows(rows_of(recommend(*tables, settings)), expected, 5)


def test_row_order_partitions_and_blocks_change_nothing(spark, tables):
    shuffled = [
        spark.createDataFrame(table.take(np.random.default_rng(1).permutation(len(table)))).repartition(3)
        for table in tables_of(CITIES)
    ]
    in_blocks = load_settings(overrides={"scoring.block_pairs": 50, **V2})
    whole = sorted(rows_of(recommend(*tables, load_settings(overrides=V2))), key=lambda row: row[:4])
    assert sorted(rows_of(recommend(*shuffled, in_blocks)), key=lambda row: row[:4]) == whole
    assert_same_rows(whole, expected_rows(in_blocks), 5)


def test_guards_match_categories_in_any_case_and_spacing(tables):
    loosely = load_settings(
        overrides={"privacy.exclude_categories": ["HOME(private) ", "bar"], "alpha": 1, **V2}
    )
    exactly = load_settings(
        overrides={"privacy.exclude_categories": ["Home (private)", "Bar"], "alpha": 1, **V2}
    )
    assert_same_rows(rows_of(recommend(*tables, loosely)), expected_rows(exactly), 5)


def test_ids_may_be_numbers(spark):
    visits = spark.createDataFrame(
        [(1, 7, 10, 1), (1, 8, 11, 1)], "region int, user_id int, poi_id int, checkins int"
    )
    pois = spark.createDataFrame([(1, 10, "Bar")], "region int, poi_id int, category string")
    lists = recommend(visits, pois, None, load_settings(overrides={"model": "popularity", **OPEN}))
    assert sorted(row[:5] for row in rows_of(lists)) == [
        ("1", "popularity", "7", 1, "11"),
        ("1", "popularity", "8", 1, "10"),
    ]


def test_v2_says_that_it_needs_categories(tables):
    with pytest.raises(MissingDataError, match="needs the POIs' categories"):
        recommend(*tables[:2], None, load_settings(overrides=V2))


def test_a_region_past_the_limit_is_refused_with_advice(tables):
    with pytest.raises(InputError, match=r"Region 'city \d+' has .* --cities"):
        recommend(*tables, load_settings(overrides={"scoring.max_region_pairs": 50}))
