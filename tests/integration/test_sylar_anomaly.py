"""`sylar anomaly` from files to tables, and its functions on frames that lack much."""

import pytest

from commands import attempt, table
from serendip.config.content.anomaly import AnomalySettings
from serendip.sylar.anomaly import blocks
from serendip.sylar.anomaly.pipeline import find_surprises

pytestmark = pytest.mark.integration

KINDS = {"rock": (40, 0.8, 120), "pop": (40, 0.6, 100), "polka": (2, 0.3, 170)}
TRACKS = [(f"{kind}{n}", kind, *sound) for kind, (count, *sound) in KINDS.items() for n in range(count)]
ROCK = [f"rock{n}" for n in range(20)]
TARTU = "58.38,26.72"


def write(path, header, lines):
    path.write_text("\n".join([header, *lines]) + "\n")
    return path


def offered(rows, user, approach):
    chosen = [row for row in rows if (row["user_id"], row["approach"]) == (user, approach)]
    return [row["track_id"] for row in sorted(chosen, key=lambda row: row["rank"])]


def test_all_four_approaches_reach_the_tables_and_the_lists(spark, tmp_path):
    """Three people hear pop0 among the rock of Tartu. Only two hear polka0 there, so that stays private."""
    heard = [f"{user},{track},,{TARTU}" for user in ("ann", "bob", "cat") for track in [*ROCK, "pop0"]]
    heard += [f"ann,polka0,,{TARTU}", f"bob,polka0,1,{TARTU}", f"dan,rock0,,{TARTU}", "eve,lost,,,"]
    files = {
        "--tracks": ("track_id,tags,energy,tempo", [",".join(map(str, track)) for track in TRACKS]),
        "--history": ("user_id,track_id,rating,lat,lon", heard),
        "--lists": ("user_id,track_id,rank", ["dan,rock1,1", "dan,rock2,2", "dan,unlisted,3", "dan,rock3,4"]),
    }
    for command, (option, content) in zip(
        ("audio-features", "history", "anomaly"), files.items(), strict=True
    ):
        path = write(tmp_path / f"{command}.csv", *content)
        result = attempt(
            "sylar",
            command,
            option,
            path,
            "--set=history.scale=[1, 5]",
            "--warehouse",
            tmp_path / "out",
            model=None,
        )
        assert result.code == 0, result.output
    assert "Nothing follows from the taste of 2 users" in " ".join(result.output.split())

    anomalies, surprises, lists = (
        table(tmp_path / "out", name).to_pylist() for name in ("anomalies", "track_surprises", "track_lists")
    )
    assert {row["track_id"] for row in anomalies if row["user_id"] == "ann"} == {"polka0", "pop0"}
    assert {row["track_id"] for row in anomalies if row["user_id"] == "bob"} == {"pop0"}
    assert "polka1" in offered(surprises, "ann", "side_taste")
    assert {track[:3] for track in offered(surprises, "bob", "side_taste")} == {"pop"}
    assert {row["track_id"] for row in surprises if row["user_id"] == "bob"}.isdisjoint(
        [*ROCK, "pop0", "polka0"]
    )
    assert offered(surprises, "cat", "new_ground")
    assert offered(surprises, None, "rarity") == ["polka0", "polka1"]
    assert [offered(surprises, user, "out_of_place") for user in (None, "dan", "ann")] == [
        ["pop0"],
        ["pop0"],
        [],
    ]
    local = next(row for row in surprises if row["approach"] == "out_of_place")
    assert (local["latitude"], local["longitude"]) == pytest.approx((58.38, 26.72), abs=0.25)
    assert local["reason"].startswith("stands out among what is heard around 58.")
    listed = [row["track_id"] for row in sorted(lists, key=lambda row: row["rank"])]
    assert listed == ["rock1", "rock2", "unlisted", "pop0", "rock3", "polka0"]


def found(spark, tracks, history, **settings):
    return find_surprises(
        spark.createDataFrame(tracks, "track_id string, tags string"),
        spark.createDataFrame([], "track_id string, feature string, value double"),
        history and spark.createDataFrame(history, "user_id int, track_id string, plays int, mode string"),
        AnomalySettings(**settings),
        lambda rows: rows.localCheckpoint(),
    )


def test_a_long_history_is_cut_to_the_most_played_and_a_mode_is_a_context(spark, monkeypatch):
    monkeypatch.setattr(blocks, "_SMALL_BLOCK_ROWS", 20)
    plays = {**dict.fromkeys(ROCK, 5), "pop0": 5, "polka0": 1}
    history = [(user, track, count, "jog") for user in range(3) for track, count in plays.items()]
    history.append((3, "pop0", 1, "jog"))
    result = found(spark, [track[:2] for track in TRACKS], history, max_tracks=21, candidates=81)
    rows = [row.asDict() for row in result.track_surprises.collect()]
    assert {row.track_id for row in result.anomalies.dropna(subset="user_id").collect()} == {"pop0"}
    assert not any(row["track_id"] == "polka0" for row in rows if row["user_id"] in ("0", "1", "2"))
    assert {row["context"] for row in rows} == {None, "in the mode jog"}
    assert result.notes[0] == "The tracks have no features, so the method gmm finds nothing."
    assert "a sample of 81 of 82 tracks" in result.notes[1]


def test_no_tracks_give_nothing(spark):
    result = found(spark, [], None)
    assert result.anomalies.isEmpty()
    assert result.track_surprises.isEmpty()
