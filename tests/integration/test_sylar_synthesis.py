from functools import partial

import pyarrow as pa
import pytest

from serendip.config.content.music import SynthesisSettings
from serendip.errors import InputError
from serendip.sylar.synthesis import areas, matching
from serendip.sylar.synthesis.pipeline import synthesise
from serendip.warehouse.content.locality import DOCUMENTS
from serendip.warehouse.content.music import TRACK_FEATURES, TRACKS
from serendip.warehouse.table import Table
from serendip.warehouse.tables import TABLES

PAIRS = Table("doc_id string, track_id string, suits boolean", "")

pytestmark = pytest.mark.integration

SETTINGS = SynthesisSettings(topics=2, neighbours=3, folds=2, top_n=2, areas=2)
SPORT, GRIEF = "goal match striker league", "funeral grief mourning loss"


def frame(spark, table, rows):
    records = [dict(zip(table.columns, row, strict=False)) for row in rows]
    return spark.createDataFrame(pa.Table.from_pylist(records, table.arrow))


@pytest.fixture(scope="module")
def run(spark):
    """Sport is reported from both sides of the date line, and grief from Estonia."""
    documents = [(f"sport{n}", "", SPORT, None, -17.0, 179.9 * (-1) ** n) for n in range(6)]
    documents += [(f"grief{n}", "", GRIEF, None, 58.0 + n / 10, 26.0) for n in range(6)]
    tracks = [(f"loud{n}", None, None, None, "goal, anthem") for n in range(3)]
    tracks += [(f"quiet{n}", None, None, None, "funeral") for n in range(3)]

    def run(feature="loudness", **given):
        features = [(track[0], feature, 90.0 if "loud" in track[0] else 50.0) for track in tracks]
        inputs = map(
            partial(frame, spark), (DOCUMENTS, TRACKS, TRACK_FEATURES), (documents, tracks, features)
        )
        return synthesise(*inputs, SETTINGS, lambda rows: rows.localCheckpoint(), **given)

    return run


@pytest.fixture(scope="module")
def pairs(spark):
    rows = [
        (f"{subject}{n}", f"{sound}0", (subject == "sport") == (sound == "loud"))
        for subject in ("sport", "grief")
        for sound in ("loud", "quiet")
        for n in range(5)
    ]
    return frame(spark, PAIRS, [*rows, ("lost", "loud0", True)])


@pytest.fixture(scope="module")
def learned(run, pairs):
    return run(pairs=pairs)


def lists(music, owner):
    rows = sorted(
        (row for row in music.collect() if row[0] == owner), key=lambda row: (row.verdict, row.rank)
    )
    return [f"{row.verdict} {row.track_id}" for row in rows]


def test_documents_and_areas_follow_the_planted_link(learned):
    quiet = ["matched quiet0", "matched quiet1", "unsuitable loud0", "unsuitable loud1"]
    assert lists(learned.document_music, "grief5") == lists(learned.area_music, "1") == quiet
    assert lists(learned.document_music, "sport5")[0] == "matched loud0"
    north, south = sorted(learned.areas.collect())
    assert (north.latitude, north.documents, abs(south.longitude)) == pytest.approx((58.25, 6, 180), abs=1e-3)
    assert learned.notes == ["Left out 1 of 21 pairs, such as one with the unknown document 'lost'."]
    assert learned.synthesis_metrics.where("model = 'neural' and value = 1").count() == 4
    for name in set(learned._fields) - {"notes"}:
        declared = TABLES[name].schema
        assert ", ".join(map(" ".join, getattr(learned, name).dtypes)) == declared


def test_a_saved_model_gives_the_same_however_the_work_is_cut(run, learned, monkeypatch):
    monkeypatch.setattr(matching, "MAX_BLOCK_TRACKS", 4)
    monkeypatch.setattr(matching, "MAX_BLOCK_TEXTS", 6)
    again = run(saved=learned.synthesis_model)
    assert sorted(again.document_music.collect()) == sorted(learned.document_music.collect())
    with pytest.raises(InputError, match="they lack loudness; it does not know tempo"):
        run("tempo", saved=learned.synthesis_model)


def test_without_pairs_music_goes_by_tags(run):
    music = run()
    assert lists(music.document_music, "sport0") == [
        "matched loud0",
        "matched loud1",
        "neutral quiet0",
        "neutral quiet1",
    ]
    assert music.synthesis_model is None


def test_pairs_must_have_both_sides(run, pairs):
    with pytest.raises(InputError, match="suits is true"):
        run(pairs=pairs.where("suits"))


def test_a_document_without_coordinates_lies_where_it_names_most(spark):
    documents = frame(
        spark, DOCUMENTS, [("own", "", "", None, 1.0, 1.0), ("named", "", ""), ("nowhere", "", "")]
    )
    mentions = [("own", 0, 9.0), ("named", 0, 2.0), ("named", 5, 3.0), ("named", 9, 3.0)]
    toponyms = spark.createDataFrame(
        pa.Table.from_pylist(
            [{"doc_id": d, "start": s, "latitude": x, "longitude": x} for d, s, x in mentions]
        )
    )
    assert sorted(areas.positions_of(documents, toponyms).collect()) == [("named", 3, 3), ("own", 1, 1)]
    nowhere = areas.positions_of(documents.where("doc_id = 'nowhere'"), None)
    centres = areas.centres_of(nowhere, SETTINGS)
    assert areas.area_rows(areas.with_nearest_area(nowhere, centres), centres).collect() == []
