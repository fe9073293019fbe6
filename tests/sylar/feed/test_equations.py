import numpy as np
import pyarrow as pa
import pytest
from pyspark.sql import functions as F

from serendip.config.content.feed import FeedSettings
from serendip.geography import km_of, unit_vectors
from serendip.sylar.feed.locations import distances, relevant_locations
from serendip.sylar.feed.scores import institution_score, place_score, tie_score
from serendip.warehouse.content.feed import PROFILES, RELEVANT_LOCATIONS

# Table 6.13, with the friend of Table 6.12 who lists each location.
EXAMPLE = [
    ("Karachi", None, "Karachi", "home", 0),
    ("Karachi", "f1", "Karachi", "home", 0),
    ("Karachi", "f3", "Karachi", "home", 0),
    ("Karachi (Saddar)", "f5", "Karachi", "home", 33),
    ("Dubai", "f5", "Karachi", "home", 1221),
    ("Manama", "f1", "Karachi", "home", 1693),
    ("Munich", None, "Munich", "current", 0),
    ("Munich", "f2", "Munich", "current", 0),
    ("Erfurt", "f4", "Munich", "current", 322),
    ("Istanbul", "f2", "Munich", "current", 1583),
    ("Los Angeles", "f4", "Munich", "current", 9605),
    ("Barcelona", None, "Barcelona", "visited", 0),
    ("Madrid", "f2", "Barcelona", "visited", 500),
]


def test_the_worked_example_of_tables_6_12_and_6_13(spark):
    rows = [("u", name, None, None, *whose, float(km)) for name, *whose, km in EXAMPLE]
    found = relevant_locations(spark.createDataFrame(rows, RELEVANT_LOCATIONS.schema), FeedSettings())
    assert sorted(map(tuple, found.select("name", "friend_id", "kind", "distance_km").collect())) == [
        ("Barcelona", None, "visited", 0),
        ("Erfurt", "f4", "current", 322),
        ("Karachi", None, "home", 0),
        ("Karachi (Saddar)", "f5", "home", 33),
        ("Madrid", "f2", "visited", 500),
        ("Munich", None, "current", 0),
    ]


def test_eq_6_6_is_the_least_distance_all_over_the_globe(spark):
    random = np.random.default_rng(0)
    latitude, longitude = random.uniform(-90, 90, 600), random.uniform(-180, 180, 600)
    latitude[[0, 1, 100, 101]], longitude[[0, 1, 100, 101]] = [0, 89.9, 0, 89.9], [179.5, 0, -179.5, 180]
    users = ["me"] * 100 + ["friend"] * 500
    profiles = pa.table(
        [users, ["home"] * 600, list(map(str, range(600))), latitude, longitude], PROFILES.columns
    )
    friends = spark.sql("SELECT 'me' AS user_id, 'friend' AS friend_id")
    found = relevant_locations(distances(spark.createDataFrame(profiles), friends, 500), FeedSettings())
    found = {int(row.name): row.distance_km for row in found.where("user_id = 'me'").collect()}

    points = unit_vectors(latitude, longitude)
    least = km_of(np.linalg.norm(points[:, None] - points[:100], axis=2)).min(axis=1)
    assert found == pytest.approx({place: km for place, km in enumerate(least) if km <= 500})
    assert (found[0], round(found[100]), round(found[101])) == (0, 111, 22)


def test_eq_6_7_to_6_9(spark):
    settings = FeedSettings()
    places = [("home", 0), ("current", 2), ("visited", 14), ("work", 0)]
    scores = spark.range(1).select(
        F.array(*(place_score(F.lit(kind), F.lit(km), settings) for kind, km in places)),
        F.array(*(institution_score(F.lit(uses), settings) for uses in (0, 1, 3))),
        F.array(*(tie_score(F.lit(contacts), settings) for contacts in (0, 1, 7))),
    )
    by_place, by_institution, by_tie = scores.first()
    assert by_place == pytest.approx([0.6, 0.3, 0.1, None])
    assert by_institution == pytest.approx([0.6, 0.2, 0.1])
    assert by_tie == pytest.approx([0.6, 0.2, 0.05])
