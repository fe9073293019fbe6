"""`sylar demo` and `sylar run`, from files to playlists, exports and the report."""

import json
import shutil
from pathlib import Path

import pytest

from commands import attempt, serendip
from deployment import events, table
from serendip import run_sylar

pytestmark = pytest.mark.integration


@pytest.fixture(scope="module")
def demo(spark, tmp_path_factory):
    pytest.importorskip("en_core_web_sm")
    warehouse = tmp_path_factory.mktemp("sylar") / "demo"
    assert "The playlist of traveller" in serendip("sylar demo", "--warehouse", warehouse)
    return warehouse


def beats(ids):
    return ids.str.split("-").str[0]


def test_the_music_follows_the_planted_link(demo):
    playlists = table(demo, "playlists")
    assert set(playlists.groupby("user_id").size()) == {12}
    assert (beats(playlists.doc_id) == beats(playlists.track_id)).mean() > 0.9


def test_a_visitor_to_napa_hears_of_wine_and_a_local_of_other_things(demo):
    playlists = table(demo, "playlists")
    wine = (beats(playlists.doc_id) == "wine").groupby(playlists.user_id).mean()
    assert wine["visitor"] > 0.9
    assert wine["local"] < 0.4


def test_a_playlist_exports_and_is_on_the_map(demo, tmp_path):
    export = ["export", "--warehouse", demo, "--table", "playlists", "--output"]
    serendip(*export, tmp_path / "trip.m3u", "--user", "traveller")
    files = [line for line in (tmp_path / "trip.m3u").read_text().splitlines() if not line.startswith("#")]
    assert [Path(file).is_file() for file in files] == [True] * 12
    serendip(*export, tmp_path / "all.json")
    entries = {one["user_id"]: one["entries"] for one in json.loads((tmp_path / "all.json").read_text())}
    assert [entry["track_path"] for entry in entries["traveller"]] == files
    km = [entry["km"] for entry in entries["traveller"] if entry["km"] is not None]
    assert km == sorted(km)
    assert km[-1] - km[0] > 300
    page = (demo / "report.html").read_text()
    assert all(part in page for part in ("Synthetic data", "identity-map", "playlist-map"))


def test_a_forgotten_listener_is_gone_and_stays_out(demo, tmp_path):
    warehouse = shutil.copytree(demo, tmp_path / "copy", ignore=shutil.ignore_patterns("synthetic-0"))
    given = [f"--{name}={demo}/synthetic-0/{name}.csv" for name in ("listeners", "history", "pairs")]

    def traces():
        tables = [path.parent.name for path in warehouse.glob("*/_delta_log")]
        stored = [name for name in tables if "traveller" in table(warehouse, name).to_csv()]
        return stored + [file for file in warehouse.rglob("*.*") if b"traveller" in file.read_bytes()]

    assert {"history", "profiles", "stops", "playlists"} <= set(traces())
    serendip("forget", "--user", "traveller", "--warehouse", warehouse)
    assert traces() == []
    output = serendip("sylar run", *given, "--warehouse", warehouse, "--log-format", "json")
    assert traces() == []
    assert {"sylar geotag", "sylar synthesis"} <= {event["stage"] for event in events(output, "skipped")}


def test_a_run_from_python_with_nothing_near_says_so(spark, tmp_path, caplog):
    pytest.importorskip("en_core_web_sm")
    files = {
        "documents": "doc_id,text\nd1,The boats are back\nd2,The boats have left",
        "tracks": "track_id,tags\nt1,boats",
        "listeners": "user_id,latitude,longitude\nann,10,10",
        "history": "user_id,track_id\nann,t1",
    }
    for name, text in files.items():
        (tmp_path / f"{name}.csv").write_text(text)
    with caplog.at_level("INFO", "serendip"):
        warehouse = run_sylar(tmp_path / "out", **{name: tmp_path / f"{name}.csv" for name in files})
    assert warehouse.count("playlists") == 0
    assert "No document has a position. Give" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--documents a.csv --listeners a.gpx", "Give --tracks"),
        ("--documents a.csv --tracks b --listeners c.gpx", "a.csv does not exist"),
        ("--documents a --tracks b --listeners c --posts d", "--posts is of no use without --friendships"),
        ("--only identiy", "Did you mean 'identity'?"),
    ],
)
def test_a_run_that_cannot_end_does_not_start(spark, tmp_path, options, message):
    result = attempt("sylar run", *options.split(), "--warehouse", tmp_path / "out")
    assert (result.code, message in result.output) == (1, True), result.output
    assert not (tmp_path / "out").exists()
