from itertools import groupby

import pytest

from serendip.config.content.anomaly import AnomalySettings
from serendip.config.input import InputSettings
from serendip.errors import InputError
from serendip.sylar.anomaly.adding import with_surprises
from serendip.sylar.reading.lists import read_lists
from serendip.sylar.reading.reader import Reader

SURPRISES = "user_id string, approach string, rank int, track_id string, reason string"


def test_receptiveness_sets_how_many_are_added_and_the_base_stays_whole(spark):
    base = [(user, f"b{n}", -n) for user in ("closed", "open", "unknown") for n in range(1, 6)]
    offers = [
        ("closed", "side_taste", 1, "s1"),
        ("open", "side_taste", 1, "b5"),
        ("open", "side_taste", 2, "s2"),
        ("open", "new_ground", 1, "n1"),
        ("open", "new_ground", 2, "r1"),
        *((None, "rarity", n, f"r{n}") for n in range(1, 6)),
        (None, "out_of_place", 1, "elsewhere"),
    ]
    rows = with_surprises(
        spark.createDataFrame([*base, ("open", "b1", -9)], "user_id string, track_id string, score int"),
        spark.createDataFrame([(*offer, "why") for offer in offers], SURPRISES),
        AnomalySettings(spacing=2),
        spark.createDataFrame([("unknown", "r1")], "user_id string, track_id string"),
        spark.createDataFrame([("closed", 0.0), ("open", 1.0)], "user_id string, receptiveness double"),
    ).collect()
    lists = {user: list(own) for user, own in groupby(sorted(rows), lambda row: row.user_id)}
    assert {user: " ".join(row.track_id for row in own) for user, own in lists.items()} == {
        "closed": "b1 b2 b3 b4 b5",
        "open": "b1 b2 n1 b3 b4 s2 b5 r1 r2",
        "unknown": "b1 b2 r2 b3 b4 r3 b5",
    }
    assert [row.rank for row in lists["open"]] == list(range(1, 10))
    assert [row.source for row in lists["open"]][-4:] == ["side_taste", "base", "new_ground", "rarity"]


def test_lists_are_read_by_rank_if_they_have_one_and_need_an_order(spark, tmp_path):
    def read(text):
        (tmp_path / "lists.csv").write_text(text)
        return read_lists(Reader(spark, InputSettings(max_reject_share=0.7)), str(tmp_path / "lists.csv"))

    found = read("User;Item ID;Score;Rank\nann;t1;;1\nann;t1;0,5;2\nann;t2;0,4;NaN\n")
    assert sorted(found.rows.collect()) == [("ann", "t1", 1), ("ann", "t1", 2)]
    assert [row.reason for row in found.rejects.collect()] == ["rank is not a number"]
    with pytest.raises(InputError, match="no column for rank or for score"):
        read("user_id,track_id\nann,t1\n")
