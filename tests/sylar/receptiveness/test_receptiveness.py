from datetime import UTC, datetime

import pytest

from serendip.config.content.ratings import ReceptivenessSettings
from serendip.config.input import InputSettings
from serendip.sylar.reading.interests import read_interests
from serendip.sylar.reading.reader import Reader
from serendip.sylar.receptiveness import traits
from serendip.sylar.receptiveness.estimating import combined, correlations
from serendip.sylar.receptiveness.items import spread, stories
from serendip.sylar.receptiveness.serendipity import encounters, seren_scores
from serendip.warehouse.content.identity import DOCUMENT_TERMS, TERMS
from serendip.warehouse.content.listening import HISTORY
from serendip.warehouse.content.ratings import RECEPTIVENESS
from sylar.ratings.rows import frame, keep, vector

INTERESTS = "user_id string, topic string, rating double"
KNOWN = "user_id string, trait string, basis string, value double, evidence bigint"


def rows_of(spark, table, columns, rows, **same):
    return frame(spark, table, (dict(zip(columns.split(), row, strict=True)) | same for row in rows))


def values(rows):
    return {(row.user_id, row.trait): row.value for row in rows.collect()}


def items(spark):
    words = ("art", "film", "golf", "jazz")
    vectors = {"art": (1, 0, 0, 0), "film": (0, 1, 0, 0), "both": (3, 4, 0, 0), "all": (4, 3, 2, 1)}
    return stories(
        frame(spark, DOCUMENT_TERMS, ({"doc_id": name, **vector(*row)} for name, row in vectors.items())),
        rows_of(spark, TERMS, "term stem", enumerate(words), idf=1.0),
    )


def test_eq_6_1(spark):
    reviews = [(0.6, 0.5, 0.5, 0.5), (1, 1, 1, 0.4), (1, 1, None, 1), (0.5, 1, 1, 1), (1, None, 1, 1)]
    found = encounters(rows_of(spark, HISTORY, "rating surprise novelty usefulness", reviews, user_id="ann"))
    assert tuple(found.first()) == ("ann", 4, 1, 2, 3, (5 * 1 + 3 * 2 + 2 * 3) / (10 * 4))


def test_the_rows_ts_and_mtcs_of_table_6_14(spark):
    ticks = {
        "TS": {(1, 0, 1): 4, (1, 0, 0): 8, (0, 0, 1): 8, (0, 1, 0): 1, (0, 0, 0): 9},
        "MTCS": {
            (1, 1, 1): 2,
            (1, 1, 0): 6,
            (1, 0, 1): 7,
            (1, 0, 0): 82,
            (0, 1, 0): 26,
            (0, 0, 1): 24,
            (0, 0, 0): 44,
        },
    }
    rows = [
        (mode, *row) for mode, counts in ticks.items() for row, count in counts.items() for _ in range(count)
    ]
    history = rows_of(spark, HISTORY, "mode rating surprise usefulness", [*rows, (None, 1, None, None)])
    found = {row.mode: tuple(row)[1:] for row in seren_scores(history).collect()}
    assert found["TS"] == pytest.approx((30, 0.4, 0.033, 0.4, 0, 0, 0.133, 13 / 60), abs=5e-4)
    assert found["MTCS"][:-1] == pytest.approx((191, 0.508, 0.178, 0.173, 0.01, 0.042, 0.079), abs=5e-4)
    assert found[None][:3] == pytest.approx((222, 110 / 222, 35 / 221))


def test_curiosity_counts_switches_and_distinct_items(spark):
    heard = [("a", "list"), ("a", "list"), ("b", "discover"), ("c", None), ("d", "list")]
    rows = [("ann", *row, datetime(2024, 1, day, tzinfo=UTC)) for day, row in enumerate(heard, 1)]
    history = rows_of(spark, HISTORY, "user_id doc_id mode timestamp", [*rows, ("bob", "a", None, None)])
    assert values(traits.curiosity(history)) == {("ann", "curiosity"): 4 + 2, ("bob", "curiosity"): 1}


def test_an_interest_needs_a_rating(spark, tmp_path):
    (tmp_path / "interests.csv").write_text("user_id,topic,rating\nann,Art,4\nann,golf,NA\n")
    reader = Reader(spark, InputSettings(max_reject_share=0.7), keep=keep)
    found = read_interests(reader, str(tmp_path / "interests.csv"), ReceptivenessSettings())
    assert found.rows.collect() == [("ann", "art", 0.75)]
    assert [row.reason for row in found.rejects.collect()] == ["no rating"]


def test_stated_interests_give_variety_and_predict_ratings(spark):
    stated = [
        ("ann", "art", 1),
        ("ann", "films", 0),
        ("ann", "golf", 1),
        ("ann", "jazz", 0),
        ("bob", "art", 0.5),
    ]
    interests = rows_of(spark, INTERESTS, "user_id topic rating", stated)
    history = rows_of(spark, HISTORY, "user_id doc_id rating", [("ann", "all", 0.2), ("bob", "both", 0.75)])
    found = traits.variety(interests).union(
        traits.unpredictability_by_interests(history, interests, [items(spark)])
    )
    assert values(found) == pytest.approx(
        {
            ("ann", "interest_variance"): 2 / 3,
            ("ann", "interest_diversity"): 2 / 4,
            ("ann", "unpredictability"): (0.5 * 1 + 0.3 * 0 + 0.2 * 1) - 0.2,
            ("bob", "interest_diversity"): 1 / 4,
            ("bob", "unpredictability"): 0.75 - 0.5,
        }
    )


def test_spread_is_the_mean_distance_of_two_items(spark):
    heard = [
        ("ann", "art"),
        ("ann", "film"),
        ("ann", "both"),
        ("bob", "art"),
        ("bob", "art"),
        ("bob", "lost"),
    ]
    history = rows_of(spark, HISTORY, "user_id doc_id", heard, plays=1.0)
    found = spread(history, items(spark), ReceptivenessSettings(), keep).collect()
    assert list(map(tuple, found)) == [("ann", pytest.approx(1 - (0 + 0.6 + 0.8) / 3, abs=1e-5), 3)]


def test_little_evidence_is_drawn_to_the_middle_and_interests_come_before_ratings(spark):
    known = [
        ("wide", "story_spread", "", 0.9, 100),
        ("barely known", "story_spread", "", 0.9, 2),
        ("narrow", "story_spread", "", 0.1, 100),
        ("uneven", "interest_variance", "", 0.6, 15),
        ("even", "interest_variance", "", 0.1, 15),
        ("alone", "unpredictability", "ratings", 0.1, 9),
        ("alone", "unpredictability", "interests", 0.4, 9),
    ]
    rows = combined(
        rows_of(spark, KNOWN, "user_id trait basis value evidence", known), ReceptivenessSettings()
    )
    users = {row.user_id: row for row in rows.collect()}
    level = {user: row.receptiveness for user, row in users.items()}
    assert 0 < level["narrow"] < level["alone"] == 0.5 < level["barely known"] < level["wide"] < 1
    assert level["uneven"] < 0.5 < level["even"]
    assert users["alone"].unpredictability == 0.4


def test_correlations_leave_out_the_unknown_and_the_constant(spark):
    users = [(0.1, 3, 0.5, 0.2), (0.2, 2, 0.5, 0.9), (0.3, 1, 0.5, None), (None, 9, 0.9, 0.1)]
    rows = rows_of(spark, RECEPTIVENESS, "serendipity curiosity receptiveness story_spread", users)
    found = sorted(map(tuple, correlations(rows).collect()))
    assert found == [("curiosity", -1, 3), ("receptiveness", None, 3), ("story_spread", None, 2)]
