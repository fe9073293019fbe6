"""The `sylar` commands, from files to tables and the report."""

import numpy as np
import pytest
import soundfile

from commands import attempt, table

pytestmark = pytest.mark.integration

DOCUMENTS = """id,headline,body
flood,River rises,"Rain flooded the streets of Austin, Texas on Monday. The storm closed schools."
gig,Jazz night,"A jazz band played in Boston, Massachusetts. The piano was loud."
,No id,This row has none.
"""
PLACES = "id;name;lat;lon\nrr;Round Rock;30.51;-97.68\ncam;Cambridge;42.37;-71.11\nrome;Rome;41.9;12.5\n"
LABELS = "doc_id,place_id,suits\nflood,rr,yes\nflood,cam,no\ngig,cam,yes\ngig,rome,yes\n"


@pytest.fixture
def sylar(spark, tmp_path):
    def command(*arguments, code=0):
        lenient = ("--set", "input.max_reject_share=0.5")
        result = attempt(*arguments, "--warehouse", tmp_path / "out", *lenient, model=None)
        assert result.code == code, result.output
        return " ".join(result.output.split())

    for name, text in {"documents": DOCUMENTS, "places": PLACES, "labels": LABELS}.items():
        (tmp_path / f"{name}.csv").write_text(text)
    return command


def column(warehouse, name, *columns):
    return sorted(zip(*table(warehouse, name).select(columns).to_pydict().values(), strict=True))


def test_news_finds_its_places_and_goes_stale_with_its_documents(sylar, tmp_path):
    pytest.importorskip("en_core_web_sm")
    out, files = (
        tmp_path / "out",
        [f"--{name}={tmp_path / name}.csv" for name in ("documents", "places", "labels")],
    )
    assert "Run `serendip sylar ingest` first" in sylar("sylar", "suitability", files[1], code=1)
    assert "document_rejects has 1 row" in sylar("sylar", "suitability", *files)
    assert column(out, "suitability", "doc_id", "place_id") == [("flood", "rr"), ("gig", "cam")]
    assert ("hybrid", 1, pytest.approx(2 / 3)) in column(
        out, "suitability_scores", "algorithm", "precision", "recall"
    )
    sylar("report")
    assert "Round Rock" in (out / "report.html").read_text()

    (tmp_path / "documents.csv").write_text(DOCUMENTS.replace("Monday", "Tuesday"))
    sylar("sylar", "ingest", files[0])
    assert "Run `serendip sylar geotag` first" in sylar("sylar", "suitability", files[1], code=1)


def test_audio_files_are_measured_and_matched_by_their_tags(sylar, tmp_path):
    out, music = tmp_path / "out", tmp_path / "music"
    music.mkdir()
    for name, pitch in {"storm": 110, "jazz": 440}.items():
        soundfile.write(music / f"{name}.wav", np.sin(np.arange(44_100) * pitch * 2 * np.pi / 22_050), 22_050)
    (music / "broken.mp3").write_text("no sound")
    output = sylar("sylar", "synthesis", "--documents", tmp_path / "documents.csv", "--tracks", music)
    assert "track_rejects has 1 of 3 audio files" in output
    assert len(table(out, "track_features")) == 2 * 33
    matched = [
        row[1:]
        for row in column(out, "document_music", "verdict", "doc_id", "track_id")
        if row[0] == "matched"
    ]
    assert matched == [("flood", "storm"), ("gig", "jazz")]


def test_a_learned_model_is_kept_and_refuses_other_features(sylar, tmp_path):
    out, kinds = tmp_path / "out", ["storm flood rain wind", "dance party night club"]
    rows = {
        "documents": ["doc_id,text", *(f"d{n},{kinds[n % 2]}" for n in range(40))],
        "tracks": ["track_id,energy", *(f"t{n},{n % 2 + n / 100}" for n in range(20))],
        "pairs": [
            "doc_id,track_id,suits",
            *(f"d{n},t{(n + k) % 20},{1 - k}" for n in range(40) for k in (0, 1)),
        ],
    }
    for name, lines in rows.items():
        (tmp_path / f"{name}.csv").write_text("\n".join(lines))
    quick = ["--set", "synthesis.folds=2", "--set", "synthesis.topics=2"]
    sylar("sylar", "synthesis", *(f"--{name}={tmp_path / name}.csv" for name in rows), *quick)
    learned = column(out, "document_music", "verdict", "doc_id", "track_id")
    assert {
        (int(doc[1:]) - int(track[1:])) % 2 for verdict, doc, track in learned if verdict == "matched"
    } == {0}
    sylar("sylar", "synthesis", *quick)
    assert column(out, "document_music", "verdict", "doc_id", "track_id") == learned
    assert len(table(out, "synthesis_metrics")) > 0

    (tmp_path / "tracks.csv").write_text("\n".join(rows["tracks"]).replace("energy", "tempo"))
    assert "energy" in sylar("sylar", "synthesis", "--tracks", tmp_path / "tracks.csv", code=1)
