"""Listeners, each at a place or on a route."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import partial
from math import ceil
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from serendip.config.content.locality import GeotagSettings
from serendip.errors import InputError
from serendip.sources.columns import Wanted
from serendip.sources.locations import Files, locate
from serendip.sources.reader import Source, reading
from serendip.sylar.geotagging.locating import with_positions
from serendip.sylar.reading import cells, kinds
from serendip.sylar.reading.checking import Opened, Read
from serendip.sylar.reading.reader import Reader
from serendip.sylar.reading.routes import UnusableRoute, routes_in, stops_along
from serendip.warehouse.delivering import contents_of
from serendip.warehouse.table import REJECTS, Table

LISTENERS = kinds.kind_of(
    "listeners",
    "listeners",
    "user_id",
    {**kinds.USER, **kinds.POSITION, "place": "place(name)?", "route": "route(file|path)?"},
    {
        "user_id": f"{kinds.VAGUE_USER['user_id']}|id",
        "place": "city|town|location",
        "route": "gpx|geojson|path|file",
    },
)

_ROUTE_FILE = re.compile(r"\.(gpx|geojson)$", re.I)
_TABLE_FILE = re.compile(r"\.(csv|tsv|jsonl?|parquet)(\.gz)?$", re.I)
_WRITTEN_OUT = r"^[{<]"
_ROUTES_PER_TASK = 500
# `stops` has the km, latitude and longitude of one stop after another.
_FOLLOWED = Table(f"{REJECTS.schema}, user_id string, stops array<double>", "")


def read_listeners(reader: Reader, path: str, stops: int, gazetteer: GeotagSettings) -> Read:
    """Rows of `stops`, about so many for a route. `path` is a table of listeners, or route files."""
    found = locate(reader.spark, path)
    listed = [file.path for file in found.files] if isinstance(found, Files) else []
    if files := list(filter(_ROUTE_FILE.search, listed)):
        if table := next(filter(_TABLE_FILE.search, listed), None):
            raise InputError(
                f"{path} has routes and a table, {table}. Give that table alone, or a glob of the routes."
            )
        opened = _files_as_listeners(reader, path, files)
        rows = _followed(opened.source.rows, len(files), stops, by_owner=True)
    else:
        opened = reader.open(path, LISTENERS, reader.columns.listeners, prose=True)
        with reading(path):
            rows = _table_with_stops(opened, bool(listed), stops, gazetteer)
    read = opened.with_rows(rows).checked(
        {name: F.col(name) for name in ("user_id", "stops")}, [], ["user_id"]
    )
    stop = F.explode(F.sequence(F.lit(0), (F.size("stops") / 3).cast("int") - 1))
    values = [
        F.col("stops")[3 * F.col("stop") + i].alias(name) for i, name in enumerate(("km", *kinds.POSITION))
    ]
    return read._replace(rows=read.rows.withColumn("stop", stop).select("user_id", "stop", *values))


def _files_as_listeners(reader: Reader, path: str, files: list[str]) -> Opened:
    names = [unicodedata.normalize("NFC", PurePosixPath(file).stem) for file in files]
    rows = reader.spark.createDataFrame(pa.table({"user_id": names, "route": files})).withColumns(
        {
            "source": F.lit("route files"),
            "reason": F.lit(None).cast("string"),
            "row": F.concat_ws(",", "user_id", "route"),
        }
    )
    return Opened(Source(path, rows, [], len(files)), set(), Wanted(LISTENERS), reader.settings, reader.keep)


def _table_with_stops(opened: Opened, in_files: bool, stops: int, gazetteer: GeotagSettings) -> DataFrame:
    """A route counts before a position, and a position before a name."""
    if {"route", "place", "latitude"} <= opened.absent:
        raise InputError(
            f"{opened.source.path} does not say where its listeners are. Give it a column route, a column "
            f"place, or latitude and longitude; {LISTENERS.settings}.route and the like set other names."
        )
    route, rows = F.col("route"), opened.keep(opened.source.rows)
    staying = rows.where(cells.is_blank("route")).withColumns(cells.position())
    if "place" not in opened.absent:
        staying = with_positions(staying, "place", gazetteer)
    fault = F.when(F.col("place").isNull(), "no route, place or usable coordinates").otherwise(
        "unknown place"
    )
    staying = staying.withColumns(
        {
            "reason": F.coalesce("reason", F.when(F.col("latitude").isNull(), fault)),
            "stops": F.array(F.lit(0.0), *kinds.POSITION),
        }
    ).select(_FOLLOWED.columns)
    if "route" in opened.absent:
        return staying
    where = F.when(route.rlike(_WRITTEN_OUT), route).otherwise(cells.resolved(route, in_files))
    moving = rows.where(~cells.is_blank("route")).withColumn("route", where)
    return staying.union(_followed(moving, moving.count(), stops, by_owner=False))


def _followed(rows: DataFrame, count: int, stops: int, by_owner: bool) -> DataFrame:
    routes = rows.select(*REJECTS.columns, "user_id", "route").repartition(
        ceil(count / _ROUTES_PER_TASK) or 1
    )
    return routes.mapInArrow(partial(_follow, stops, by_owner), _FOLLOWED.schema)


def _follow(stops: int, by_owner: bool, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        rows = [one for row in batch.to_pylist() for one in _listeners_of(row, stops, by_owner)]
        yield pa.RecordBatch.from_pylist(rows, _FOLLOWED.arrow)


def _listeners_of(row: dict[str, Any], stops: int, by_owner: bool) -> list[dict[str, Any]]:
    """With `by_owner`, the features of a GeoJSON file may belong to listeners of their own."""
    content = row["route"].encode() if re.match(_WRITTEN_OUT, row["route"]) else contents_of(row["route"])
    try:
        if content is None:
            raise UnusableRoute("the route's file is missing or cannot be read")
        routes = routes_in(content)
        if not by_owner:
            routes = {None: np.concatenate(list(routes.values()))}
        return [
            row | {"user_id": owner or row["user_id"], "stops": stops_along(route, stops).ravel()}
            for owner, route in routes.items()
        ]
    except UnusableRoute as error:
        return [row | {"reason": row["reason"] or str(error)}]
