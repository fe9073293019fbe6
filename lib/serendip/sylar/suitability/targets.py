"""Finds the target places in the gazetteer, which says what they lie in."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from serendip.config.content.locality import GeotagSettings
from serendip.geography import EARTH_RADIUS_KM, unit_vectors
from serendip.sylar.geotagging.gazetteer import Gazetteer
from serendip.sylar.geotagging.loading import load_gazetteer
from serendip.warehouse.table import Table

TARGETS = Table(
    "place_id string, place_latitude double, place_longitude double, hierarchy string, is_area boolean",
    "One target place. Its hierarchy is null where no town is near.",
)
ON_THE_GLOBE = "abs(latitude) <= 90 AND abs(longitude) <= 180"
_SAME_PLACE_KM = 25


def targets(places: DataFrame, settings: GeotagSettings) -> DataFrame:
    load_gazetteer(settings.gazetteer)
    columns = places.where(ON_THE_GLOBE).select("place_id", "name", "latitude", "longitude")
    return columns.mapInArrow(partial(_located, settings.gazetteer), TARGETS.schema)


def identified(names: list[str | None], points: np.ndarray, gazetteer: Gazetteer) -> list[tuple[int, bool]]:
    """For each target, a row with its hierarchy or -1, and whether that row is an area of the target's name.

    A town of its name close by is the target itself, which places it rightly even on a border. Failing that
    it is an area of its name around it, or else it lies where the nearest town does.
    """
    rows = []
    for name, point, town in zip(names, points, gazetteer.nearest_towns(points), strict=True):
        namesakes = gazetteer.namesakes(name) if name else None
        if not (namesakes and namesakes.exact):
            rows.append((town, False))
            continue
        called, is_area = namesakes.rows, gazetteer.is_area(namesakes.rows)
        close = np.linalg.norm(gazetteer.points[called] - point, axis=1) < _SAME_PLACE_KM / EARTH_RADIUS_KM
        around = gazetteer.encloses(called, np.array([town]))[0] & (town >= 0)
        if len(towns := called[close & ~is_area]):
            rows.append((towns[0], False))
        else:
            areas = called[(around | close) & is_area]
            rows.append((areas[0], True) if len(areas) else (town, False))
    return rows


def _located(dumps: tuple[str, ...], batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    gazetteer = load_gazetteer(dumps)
    for batch in filter(len, batches):
        points = unit_vectors(batch["latitude"].to_numpy(), batch["longitude"].to_numpy())
        rows, is_area = map(
            np.array, zip(*identified(batch["name"].to_pylist(), points, gazetteer), strict=True)
        )
        hierarchy = gazetteer.places["hierarchy"].chunk(0).take(pa.array(rows, mask=rows < 0))
        columns = [batch["place_id"], batch["latitude"], batch["longitude"], hierarchy, is_area]
        yield pa.RecordBatch.from_arrays(columns, schema=TARGETS.arrow)
