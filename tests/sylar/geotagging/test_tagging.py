import pytest

from serendip.config.content.locality import GeotagSettings
from serendip.sylar.geotagging.tagging import geotag, resolve_spans
from serendip.warehouse.content.locality import ENTITIES, TOPONYMS

DOCUMENTS = "doc_id string, title string, text string, source string, latitude double, longitude double"
PARIS_FRANCE, PARIS_TEXAS = 2988507, 4717560


def kept(frame):
    return frame.localCheckpoint()


def test_documents_become_toponyms_and_entities(spark):
    pytest.importorskip("en_core_web_sm", reason="run `python -m spacy download en_core_web_sm`")
    text = "🙂 Angela Merkel flew to Munich on Monday. She later visited the United Nations."
    rows = [("a", "Rain in Bavaria", text, None, None, None), ("empty", None, None, None, None, None)]
    toponyms, entities = geotag(spark.createDataFrame(rows, DOCUMENTS), GeotagSettings(), kept)
    assert (toponyms.columns, entities.columns) == (TOPONYMS.columns, ENTITIES.columns)
    munich, bavaria = sorted(toponyms.collect())
    assert (bavaria.part, bavaria.start, bavaria.end, bavaria.granularity) == ("title", 8, 15, 3)
    assert (text[munich.start : munich.end], munich.geonames_id) == ("Munich", 2867714)
    assert munich.hierarchy.startswith(bavaria.hierarchy)
    assert munich.importance > 0.6
    assert [(one.kind, one.entity) for one in sorted(entities.collect())] == [
        ("person", "Angela Merkel"),
        ("organisation", "United Nations"),
    ]


def test_a_source_or_coordinates_settle_a_name(spark):
    named = {
        "county": ("Lamar County", "local", None, None),
        "city": ("Sulphur Springs", "local", 33.1, -95.6),
        "local": ("Paris", "local", None, None),
        "placed": ("Paris", None, 33.6, -95.5),
        "abroad": ("Paris", "other", None, None),
        "unknown": ("Zorbo Street", None, 33.6, -95.5),
    }
    documents = [(doc_id, None, *about) for doc_id, about in named.items()]
    spans = [(doc_id, "text", 0, len(about[0]), about[0]) for doc_id, about in named.items()]
    toponyms = resolve_spans(
        spark.createDataFrame(documents, DOCUMENTS),
        spark.createDataFrame(spans, "doc_id string, part string, start long, end long, phrase string"),
        GeotagSettings(guess_unknown=False),
        kept,
    )
    ids = {row.doc_id: row.geonames_id for row in toponyms.collect()}
    assert [ids[doc_id] for doc_id in ("local", "placed", "abroad")] == [
        PARIS_TEXAS,
        PARIS_TEXAS,
        PARIS_FRANCE,
    ]
    assert "unknown" not in ids
