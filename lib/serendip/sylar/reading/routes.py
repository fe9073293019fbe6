"""A route in GPX or GeoJSON, and the stops along it. Nothing here needs Spark."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from math import ceil
from typing import Any
from xml.etree import ElementTree

import numpy as np

from serendip.geography import EARTH_RADIUS_KM, degrees_of, km_of, unit_vectors

Routes = dict[str | None, list[list[float]]]

MAX_KM = 50_000
# Stops are close enough that no town on the way is missed, and no closer than stories can be told apart.
_NEAREST_KM, _FURTHEST_KM = 1, 25
_OWNER = re.compile(r"(user|listener)_?id", re.I)


class UnusableRoute(Exception):
    """The message is the reason for the reject."""


def routes_in(content: bytes) -> dict[str | None, np.ndarray]:
    """Rows of latitude and longitude, under the `user_id` of their GeoJSON features or else None."""
    try:
        is_json = content.lstrip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n").startswith(b"{")
        found = _geojson(json.loads(content)) if is_json else {None: _gpx(ElementTree.XML(content.lstrip()))}
        routes = {owner: np.array(points, float).reshape(-1, 2) for owner, points in found.items()}
    except (
        ValueError,
        OverflowError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
        ElementTree.ParseError,
    ):
        raise UnusableRoute("the route is damaged, or neither GPX nor GeoJSON") from None
    if not routes or not all(map(len, routes.values())):
        raise UnusableRoute("the route has no line or point")
    if not all((np.abs(points) <= (90, 180)).all() for points in routes.values()):
        raise UnusableRoute("a point of the route is not in degrees; GeoJSON has the longitude first")
    return routes


def stops_along(route: np.ndarray, wanted: int) -> np.ndarray:
    """Rows of km, latitude and longitude, at even steps from end to end: `wanted` if the length allows."""
    points = unit_vectors(*route.T)
    passed = np.r_[0, np.cumsum(km_of(np.linalg.norm(np.diff(points, axis=0), axis=1)))]
    if (length := passed[-1]) > MAX_KM:
        raise UnusableRoute(f"the route is longer than {MAX_KM:,} km")
    steps = max(min(wanted - 1, int(length / _NEAREST_KM)), ceil(length / _FURTHEST_KM))
    km = np.linspace(0, length, steps + 1)
    start = np.searchsorted(passed, km, "right") - 1
    end = np.minimum(start + 1, len(points) - 1)
    # Along the great circle, each end of a leg weighs as the sine of the angle to the other.
    ahead, behind = np.sin(np.array([passed[end] - km, km - passed[start]]) / EARTH_RADIUS_KM)[:, :, None]
    between = np.where(behind > 0, ahead * points[start] + behind * points[end], points[start])
    return np.column_stack([km.round(3), *np.round(degrees_of(between), 6)])


def _gpx(root: ElementTree.Element) -> list[list[str]]:
    """The track if there is one, or else the planned route, or else the waypoints."""
    points = next(filter(None, (root.findall(f".//{{*}}{tag}") for tag in ("trkpt", "rtept", "wpt"))), [])
    return [[point.attrib["lat"], point.attrib["lon"]] for point in points]


def _geojson(root: dict[str, Any]) -> Routes:
    """Lines, end to end. Points count only for an owner who has no line."""
    lines: Routes = defaultdict(list)
    points: Routes = defaultdict(list)
    for owner, kind, coordinates in _geometries(root, None):
        if kind in ("LineString", "MultiLineString"):
            lines[owner] += (
                coordinates if kind == "LineString" else [one for line in coordinates for one in line]
            )
        elif kind in ("Point", "MultiPoint"):
            points[owner] += [coordinates] if kind == "Point" else coordinates
    return {owner: [[one[1], one[0]] for one in route] for owner, route in (points | lines).items()}


def _geometries(part: dict[str, Any], owner: str | None) -> Iterator[tuple[str | None, str, list[Any]]]:
    named = [value for key, value in (part.get("properties") or {}).items() if _OWNER.fullmatch(key)]
    owner = str(named[0]).strip() if named and named[0] is not None else owner
    if "coordinates" in part:
        yield owner, part["type"], part["coordinates"]
    for inner in filter(None, [*part.get("features", ()), *part.get("geometries", ()), part.get("geometry")]):
        yield from _geometries(inner, owner)
