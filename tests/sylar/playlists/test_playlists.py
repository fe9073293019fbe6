"""Three towns on the equator. Each has four typical stories on boats and four unusual ones on chess.

One story has many copies.
"""

from collections import defaultdict

import pyarrow as pa
import pytest

from serendip.config import load_settings
from serendip.sylar.playlists.compiling import playlists
from serendip.warehouse.tables import TABLES

TOWNS = {"west": 10.0, "east": 12.0, "far": 40.0}
STORIES = [(town, topic, number) for town in TOWNS for topic in ("boats", "chess") for number in range(4)]
LISTENERS = {
    **{user: [10] for user in ("unknown", "local", "emigrant", "wary", "regular", "picky")},
    "driver": [12, 11, 10],
    "hermit": [100],
}


def rows():
    for town, topic, number in STORIES:
        doc, where = f"{town}-{topic}-{number}", {"latitude": 0.0, "longitude": TOWNS[town]}
        is_typical = topic == "boats"
        yield "documents", {"doc_id": doc, "title": "", "text": doc, **where}
        yield "document_terms", {"doc_id": doc, "terms": [int(is_typical)], "weights": [1.0]}
        similarity = 0.2 + 0.6 * is_typical + number / 100
        yield "document_identities", {"doc_id": doc, "identity_id": town, "similarity": similarity, **where}
        tracks = ["shanty", "hornpipe", "waltz"] if is_typical else ["fugue"]
        for rank, track in enumerate(tracks, start=1):
            verdict = "matched" if is_typical else "neutral"
            music = {"verdict": verdict, "rank": rank, "track_id": track, "reason": "it fits"}
            yield "document_music", {"doc_id": doc, **music}
    for copy in range(70):
        where = {"doc_id": f"wire-{copy}", "latitude": 0.0, "longitude": TOWNS["west"]}
        yield "documents", {"title": "", "text": "west-boats-3", **where}
        yield "document_identities", {"identity_id": "west", "similarity": 0.2 + 0.6 + 0.03, **where}
    for town, longitude in TOWNS.items():
        identity = {"identity_id": town, "mean_similarity": 0.5, "top_terms": "boats, nets", "documents": 8}
        vector = {"terms": [1], "weights": [1.0], "radius_km": 0.0}
        yield "identities", {"latitude": 0.0, "longitude": longitude, **identity, **vector}
    for user, route in LISTENERS.items():
        for stop, longitude in enumerate(route):
            position = {"latitude": 0.0, "longitude": float(longitude)}
            yield "stops", {"user_id": user, "stop": stop, "km": 111.0 * stop, **position}
    for user, town in {"local": "west", "emigrant": "far", "wary": "far"}.items():
        yield "profiles", {"user_id": user, "kind": "home", "latitude": 0.0, "longitude": TOWNS[town]}
    for user, value in {"emigrant": 1.0, "wary": 0.0, "regular": 0.5}.items():
        yield "receptiveness", {"user_id": user, "receptiveness": value}
    yield "history", {"user_id": "regular", "doc_id": "west-boats-3", "plays": 1.0}
    yield "history", {"user_id": "picky", "track_id": "shanty", "plays": 1.0, "rating": 0.0}
    for user in ("picky", "wary"):
        yield "track_surprises", {"user_id": user, "track_id": "waltz", "reason": "it is odd"}


@pytest.fixture(scope="module")
def made(spark):
    given = defaultdict(list, {name: [] for name in ("toponyms", "entities", "areas", "area_music")})
    for table, row in rows():
        given[table].append(row)
    tables = {
        name: spark.createDataFrame(pa.Table.from_pylist(own, TABLES[name].arrow))
        for name, own in given.items()
    }
    settings = load_settings(overrides={"playlists.length": 4, "playlists.surprise_share": 0.5})
    found = playlists(tables.pop("stops"), tables, settings, lambda frame: frame.localCheckpoint())
    return dict(list(found.toPandas().sort_values("rank").groupby("user_id")))


def test_a_stranger_gets_what_is_typical_and_a_local_what_is_not(made):
    assert list(made["unknown"].doc_id) == [f"west-boats-{number}" for number in (3, 2, 1, 0)]
    assert list(made["local"].doc_id) == [f"west-chess-{number}" for number in range(4)]
    assert made["local"].reason.iloc[0] == (
        "Set 1 km away. Unusual for its area (boats, nets), for a local. Music: it fits."
    )


def test_stories_come_as_the_route_passes_them(made):
    assert list(made["driver"].doc_id) == ["east-boats-3", "east-boats-2", "west-boats-3", "west-boats-2"]
    assert list(made["driver"].km) == [0, 0, 222, 222]
    assert "hermit" not in made


def test_receptiveness_sets_how_many_stories_come_from_home(made):
    assert [doc[:3] for doc in made["emigrant"].doc_id] == ["wes", "far", "far", "wes"]
    assert list(made["emigrant"].kind) == ["typical", "surprise", "surprise", "typical"]
    assert "from your home" in made["emigrant"].reason.iloc[1]
    assert list(made["wary"].doc_id) == list(made["unknown"].doc_id)


def test_a_history_leaves_out_what_was_heard_and_adds_what_is_unlike_it(made):
    assert dict(zip(made["regular"].doc_id, made["regular"].kind, strict=True)) == {
        **{f"west-boats-{number}": "typical" for number in range(3)},
        "west-chess-3": "surprise",
    }


def test_tracks_take_turns_and_follow_the_listeners_taste(made):
    assert list(made["wary"].track_id) == ["shanty", "hornpipe", "waltz", "shanty"]
    assert list(made["picky"].track_id) == ["waltz", "hornpipe", "waltz", "hornpipe"]
    assert list(made["picky"].is_surprising_track) == [True, False, False, False]
