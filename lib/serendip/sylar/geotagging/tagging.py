"""Geotagging on the executors: DataFrames in, DataFrames out.

A first pass finds the names and reads each document alone. What a source's documents name most is its usual
area, and a second pass, which needs no text, reads the names again knowing it.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from serendip.config.content.locality import GeotagSettings
from serendip.geography import unit_vectors
from serendip.sylar.geotagging.gazetteer import Gazetteer
from serendip.sylar.geotagging.loading import load_gazetteer
from serendip.sylar.geotagging.mentions import Entity, entities_among, toponyms_among
from serendip.sylar.geotagging.places import GUESS, importance
from serendip.sylar.geotagging.recognising import load_recogniser, recognise
from serendip.sylar.geotagging.resolving import Reading, Span, Surroundings, resolve
from serendip.warehouse.content.locality import ENTITIES, TOPONYMS
from serendip.warehouse.pieces import Keep

USUAL_PLACES = 40
_AT_ONCE, _MAX_TASKS = 256, 2000
_READ = pa.schema(
    {
        "doc_id": pa.string(),
        "source": pa.string(),
        "home": pa.int32(),
        "spans": pa.list_(pa.struct([TOPONYMS.arrow.field(name) for name in Span._fields])),
        "entities": pa.list_(pa.struct([ENTITIES.arrow.field(name) for name in Entity._fields])),
        "places": pa.list_(pa.int32()),
    }
)
_ABOUT = ("doc_id", "source", "latitude", "longitude")


class Geotags(NamedTuple):
    toponyms: DataFrame
    entities: DataFrame


def geotag(documents: DataFrame, settings: GeotagSettings, keep: Keep) -> Geotags:
    """The places, persons and organisations that `documents` name.

    Its columns are doc_id, title, text, source, latitude and longitude.
    `keep` stores the first pass and returns it re-read. Several steps read it, and each would run spaCy anew.
    """
    load_recogniser(settings.model)
    read = _first_pass(documents.select(*_ABOUT, "title", "text"), settings, keep)
    return Geotags(_second_pass(read, settings), read.select("doc_id", F.inline("entities")))


def resolve_spans(
    documents: DataFrame,
    spans: DataFrame,
    settings: GeotagSettings | None = None,
    keep: Keep = lambda frame: frame,
) -> DataFrame:
    """The toponyms of names that something else found: `spans` (doc_id, part, start, end, phrase)."""
    settings = settings or GeotagSettings()
    listed = spans.groupBy("doc_id").agg(F.sort_array(F.collect_list(F.struct(*Span._fields))).alias("spans"))
    return _second_pass(
        _first_pass(documents.select(*_ABOUT).join(listed, "doc_id"), settings, keep), settings
    )


def _first_pass(documents: DataFrame, settings: GeotagSettings, keep: Keep) -> DataFrame:
    # Loaded here, a bad gazetteer fails before any task, and this machine's workers find it built.
    load_gazetteer(settings.gazetteer)
    # Spark sizes tasks by their bytes, and would give a minute of spaCy's work to one core.
    tasks = min(documents.count() // _AT_ONCE + 1, _MAX_TASKS)
    read = documents.repartition(tasks, "doc_id").mapInArrow(
        partial(_read, settings), from_arrow_schema(_READ)
    )
    return keep(read)


def _second_pass(read: DataFrame, settings: GeotagSettings) -> DataFrame:
    known = read.select("doc_id", "source", "home", "spans").join(_usual_areas(read), "source", "left")
    return known.mapInArrow(partial(_toponyms, settings), TOPONYMS.schema)


def _usual_areas(read: DataFrame) -> DataFrame:
    """Each source's most named places, with the share of its documents that name them."""
    rank = F.row_number().over(Window.partitionBy("source").orderBy(F.desc("naming"), "place"))
    usual = F.struct("place", (F.col("naming") / F.col("documents")).alias("share"))
    return (
        read.groupBy("source")
        .agg(F.count("*").alias("documents"))
        .join(
            read.select("source", F.explode("places").alias("place"))
            .groupBy("source", "place")
            .agg(F.count("*").alias("naming")),
            "source",
        )
        .withColumn("rank", rank)
        .where(F.col("rank") <= USUAL_PLACES)
        .groupBy("source")
        .agg(F.sort_array(F.collect_list(usual)).alias("usual"))
    )


def _in_slices(batches: Iterable[pa.RecordBatch]) -> Iterator[list[dict]]:
    for batch in batches:
        for start in range(0, len(batch), _AT_ONCE):
            yield batch.slice(start, _AT_ONCE).to_pylist()


def _read(settings: GeotagSettings, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    gazetteer = load_gazetteer(settings.gazetteer)
    for documents in _in_slices(batches):
        rows = []
        for document, (spans, entities) in zip(
            documents, _names(documents, gazetteer, settings), strict=True
        ):
            home = _home(document["latitude"], document["longitude"], gazetteer)
            readings = resolve(spans, gazetteer, Surroundings(home)) if document["source"] else []
            places = sorted({reading.row for reading in readings if reading and not reading.guessed})
            rows.append(document | {"home": home, "spans": spans, "entities": entities, "places": places})
        yield pa.RecordBatch.from_pylist(rows, _READ)


def _names(
    documents: list[dict], gazetteer: Gazetteer, settings: GeotagSettings
) -> Iterator[tuple[list[Span], list[Entity]]]:
    if "spans" in documents[0]:
        yield from (([Span(**span) for span in document["spans"]], []) for document in documents)
        return
    for document, found in zip(documents, recognise(documents, load_recogniser(settings.model)), strict=True):
        spans = toponyms_among(found, document, gazetteer, settings.demonyms)
        yield spans, entities_among(found, spans)


def _home(latitude: float | None, longitude: float | None, gazetteer: Gazetteer) -> int | None:
    if latitude is None or longitude is None or not np.isfinite(latitude + longitude):
        return None
    town = gazetteer.nearest_towns(unit_vectors(np.array([latitude]), np.array([longitude])))[0]
    return int(town) if town >= 0 else None


def _toponyms(settings: GeotagSettings, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    gazetteer = load_gazetteer(settings.gazetteer)
    for documents in _in_slices(batches):
        rows = []
        for document in documents:
            spans = [Span(**span) for span in document["spans"]]
            usual = [(one["place"], one["share"]) for one in document["usual"] or ()]
            readings = resolve(spans, gazetteer, Surroundings(document["home"], usual))
            rows += [
                {"doc_id": document["doc_id"], **span, **_described(reading, gazetteer, settings)}
                for span, reading in zip(document["spans"], readings, strict=True)
                if reading and (settings.guess_unknown or not reading.guessed)
            ]
        yield pa.RecordBatch.from_pylist(rows, TOPONYMS.arrow)


def _described(reading: Reading, gazetteer: Gazetteer, settings: GeotagSettings) -> dict:
    place = gazetteer.place(reading.row)
    if reading.guessed:
        return {"kind": GUESS, "latitude": place["latitude"], "longitude": place["longitude"]}
    return place | {
        "importance": importance(place["alternate_names"], place["population"], settings.important_names)
    }
