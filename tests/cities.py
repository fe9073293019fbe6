"""Small random cities, and their tables."""

import random
from itertools import product

import pyarrow as pa
import pytest

from equations import City
from serendip.warehouse.tables import TABLES

CATEGORIES = ["Bar", "Café", "Home (private)", "Museum", "Park"]
# Quarters make a novelty of exactly 0.5 common.
SIMILARITY = {
    (a, b): 1.0 if a == b else (i * j + i + j) % 4 / 4
    for (i, a), (j, b) in product(enumerate(CATEGORIES), repeat=2)
}


def city_of(checkins, seed=0):
    chance = random.Random(seed)
    categories = {poi: chance.choice([*CATEGORIES, None]) for poi in sorted({poi for _, poi in checkins})}
    return City(checkins, categories, SIMILARITY)


def random_city(seed, users=None, pois=None):
    """Skewed, with many ties. Some have one user, one POI, or a pair of POIs that everyone visits."""
    chance = random.Random(seed)
    users, pois = users or chance.choice([1, 2, 5, 9, 20]), pois or chance.choice([1, 3, 8, 15, 30])
    checkins = {
        (f"u{user}", f"p{int(pois * chance.random() ** 2)}"): chance.choice([1, 1, 2, 3])
        for user in range(users)
        for _ in range(chance.randint(1, 9))
    }
    if seed % 3 == 0:
        checkins |= {(f"u{user}", poi): 1 for user in range(users) for poi in ("é", "Z")}
    return city_of(checkins, seed)


def table_of(name, rows):
    return pa.Table.from_pylist(
        [dict(zip(TABLES[name].columns, row, strict=False)) for row in rows], TABLES[name].arrow
    )


def tables_of(cities):
    """`incidence`, `pois` and `category_similarity` of cities by region."""
    incidence = [
        (region, *pair, count) for region, city in cities.items() for pair, count in city.checkins.items()
    ]
    pois = [
        (region, poi, None, kind) for region, city in cities.items() for poi, kind in city.categories.items()
    ]
    similarity = [(*pair, value) for pair, value in SIMILARITY.items()]
    return (
        table_of("incidence", incidence),
        table_of("pois", pois),
        table_of("category_similarity", similarity),
    )


def rows_of(table):
    table = table if isinstance(table, pa.Table) else table.toArrow()
    return list(zip(*table.to_pydict().values(), strict=True))


def assert_same_rows(actual, expected, key_columns):
    actual, expected = (sorted(rows, key=lambda row: row[:key_columns]) for rows in (actual, expected))
    assert [row[:key_columns] for row in actual] == [row[:key_columns] for row in expected]
    for got, wanted in zip(actual, expected, strict=True):
        assert got == pytest.approx(wanted, abs=1e-9)
