"""Finds the position of a place that is given by its name alone, such as "Springfield, IL"."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from serendip.config.content.locality import GeotagSettings
from serendip.geography import chord_of
from serendip.sylar.geotagging import evidence
from serendip.sylar.geotagging.gazetteer import TOWN, Gazetteer
from serendip.sylar.geotagging.loading import load_gazetteer
from serendip.sylar.geotagging.places import KINDS
from serendip.warehouse.pieces import drained
from serendip.warehouse.table import Table

_FOUND = Table("sought string, found_latitude double, found_longitude double", "")
_POSTCODE = re.compile(r"\b\d{4,}(-\d+)?\b")
# A town has no outline, so what lies this near to it is taken to be in it.
_IN_TOWN_KM = 40
_CITY = 250_000
_COUNTRY = KINDS.index("country")


def with_positions(rows: DataFrame, name: str, settings: GeotagSettings) -> DataFrame:
    """Fills a null `latitude` and `longitude` from the column `name`. They stay null for an unknown name.

    `rows` are read more than once. Unless one of them needs the gazetteer, it is not loaded.
    """
    asking = rows.withColumn("sought", F.when(F.isnull("latitude") | F.isnull("longitude"), F.col(name)))
    names = asking.select("sought").dropna()
    if names.isEmpty():
        return rows
    # Loaded here, a bad gazetteer fails before any task, and this machine's workers find it built.
    load_gazetteer(settings.gazetteer)
    found = names.distinct().mapInArrow(partial(_found, settings.gazetteer), _FOUND.schema)
    filled = {axis: F.coalesce(f"found_{axis}", axis) for axis in ("latitude", "longitude")}
    return asking.join(found, "sought", "left").withColumns(filled).select(*rows.columns)


def place_called(name: str, gazetteer: Gazetteer) -> int | None:
    """The row of the likeliest place of this name that lies in the areas which follow the name."""
    for parts in filter(None, _readings(_POSTCODE.sub("", name))):
        if (row := _likeliest(parts, gazetteer)) is not None:
            return row
    return None


def _readings(name: str) -> Iterator[list[str]]:
    """Ways to cut a name into a place and the areas around it. Some names have brackets or commas."""
    for separator in (",", "[,()]", "$"):
        yield [part.strip() for part in re.split(separator, name) if part.strip()]
    words = name.split()
    for count in range(1, min(len(words), 4)):
        yield [" ".join(words[:-count]), " ".join(words[-count:])]


def _likeliest(parts: list[str], gazetteer: Gazetteer) -> int | None:
    """The place and the outermost area must be known. An area between them narrows the choice if it is."""
    place, *areas = parts
    if not (namesakes := gazetteer.namesakes(place)):
        return None
    fits = np.ones(len(namesakes.rows), bool)
    if areas:
        around = _areas_called(areas.pop(), gazetteer)
        for area in reversed(areas):
            rows = _areas_called(area, gazetteer)
            around = rows[inside] if (inside := _lie_in(rows, around, gazetteer)).any() else around
        fits = _lie_in(namesakes.rows, around, gazetteer)
    return _best(namesakes.rows[fits], namesakes.by_alias[fits], gazetteer) if fits.any() else None


def _best(rows: np.ndarray, by_alias: np.ndarray, gazetteer: Gazetteer) -> int:
    """Who names Buenos Aires as a place of their own means the city, and not the larger province."""
    kind = gazetteer.kind[rows]
    has_city = ((kind == TOWN) & ~by_alias & (gazetteer.population[rows] >= _CITY)).any()
    is_outshone = has_city & (kind > _COUNTRY) & gazetteer.is_area(rows)
    return int(rows[evidence.priors(gazetteer, rows, by_alias | is_outshone).argmax()])


def _areas_called(name: str, gazetteer: Gazetteer) -> np.ndarray:
    """Two letters may be a state's code or a country's, in either case."""
    spellings = (name, name.upper()) if len(name) == 2 else (name,)
    rows = [row for namesakes in filter(None, map(gazetteer.namesakes, spellings)) for row in namesakes.rows]
    return np.array(rows + _countries(gazetteer).get(name.upper(), []), int)


@lru_cache(maxsize=2)
def _countries(gazetteer: Gazetteer) -> dict[str, list[int]]:
    rows = np.flatnonzero(gazetteer.kind == _COUNTRY)
    hierarchies = gazetteer.places["hierarchy"].take(rows).to_pylist()
    return {hierarchy[-3:-1]: [int(row)] for hierarchy, row in zip(hierarchies, rows, strict=True)}


def _lie_in(rows: np.ndarray, areas: np.ndarray, gazetteer: Gazetteer) -> np.ndarray:
    chords = np.linalg.norm(gazetteer.points[rows, None] - gazetteer.points[areas], axis=2)
    close = (chords < chord_of(_IN_TOWN_KM)) & evidence.is_local(gazetteer, areas)
    return (gazetteer.encloses(areas, rows) | close).any(axis=1)


def _found(dumps: tuple[str, ...], batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    gazetteer = load_gazetteer(dumps)
    for batch in drained(batches):
        rows = pa.array([place_called(name, gazetteer) for name in batch["sought"].to_pylist()], pa.int64())
        degrees = (gazetteer.places[axis].chunk(0).take(rows) for axis in ("latitude", "longitude"))
        yield pa.record_batch([batch["sought"], *degrees], _FOUND.columns)
