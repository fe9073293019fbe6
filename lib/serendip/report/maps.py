"""A map that needs no tiles: the region's own places draw the city."""

from typing import NamedTuple

import numpy as np

from serendip.geography import EARTH_RADIUS_KM
from serendip.report.parts import Spec
from serendip.report.style import ACCENT, GREY, INK, chart, coloured, layer, number
from serendip.warehouse.base import Warehouse

_SIDE = 440
_CELLS = 56
_MOST_NUMBERED = 30
# A disc's share of the map's width, on a phone.
_DISC = 0.058
# A cell with fewer places could give away where a guarded one is.
_FEWEST_IN_CELL = 3
_COLOURS = {"Visited": INK, "Listed, by rank": ACCENT}


class Pin(NamedTuple):
    latitude: float
    longitude: float
    label: str
    tip: str


def place_map(warehouse: Warehouse, region: str, history: list[Pin], listed: list[Pin]) -> Spec:
    """A square around the pins, in km east and north of the first."""
    pins = history + listed
    spots = _km_from(
        pins[0], np.array([pin.latitude for pin in pins]), np.array([pin.longitude for pin in pins])
    )
    middle = (spots.min(axis=0) + spots.max(axis=0)) / 2
    reach = max(0.58 * np.ptp(spots, axis=0).max(), 0.5)
    edges = [np.linspace(centre - reach, centre + reach, _CELLS + 1) for centre in middle]
    kinds = [kind for kind, some in zip(_COLOURS, (history, listed), strict=True) for _ in some]
    rows = [
        {"x": x, "y": y, "series": kind, "label": pin.label, "tip": pin.tip}
        for pin, kind, (x, y) in zip(pins, kinds, spots.round(3).tolist(), strict=True)
    ]
    place = {
        axis: number(axis, scale={"domain": [float(ends[0]), float(ends[-1])], "nice": False}, axis=None)
        for axis, ends in zip("xy", edges, strict=True)
    }
    marks = place | {"color": coloured(_COLOURS)}
    dot = {"filled": True, "opacity": 1, "stroke": "white", "strokeWidth": 1}
    numbered = slice(len(history), len(history) + _MOST_NUMBERED)
    centres = _spread(spots, numbered, middle, reach).round(3).tolist()
    discs = [
        row | {"x": x, "y": y, "true_x": row["x"], "true_y": row["y"]}
        for row, (x, y) in zip(rows[numbered], centres, strict=True)
    ]
    leaders = place | {"x2": {"field": "true_x"}, "y2": {"field": "true_y"}}
    layers = [
        _density(warehouse, region, pins[0], edges, place),
        *_scale_bar(middle - 0.92 * reach, reach, place),
        layer("rule", discs, leaders, color=ACCENT, opacity=0.5),
        layer("point", rows, marks, size=60, **dot),
        layer("point", discs, marks, size=340, **dot),
        layer(
            "text", discs, place | {"text": {"field": "label"}}, color="white", fontSize=10, fontWeight=700
        ),
    ]
    layers = [one for one in layers if one["data"]["values"]]
    return chart(layers, _SIDE, usermeta={"aspect": 1, "least": 0})


def _spread(spots: np.ndarray, numbered: slice, middle: np.ndarray, reach: float) -> np.ndarray:
    """Moves each numbered disc along a spiral from its spot, until it covers no other disc or spot."""
    width = _DISC * 2 * reach
    turns = np.arange(400)
    spiral = (
        0.3 * width * np.sqrt(turns)[:, None] * np.column_stack([np.cos(2.4 * turns), np.sin(2.4 * turns)])
    )
    centres = np.empty((0, 2))
    for index in range(len(spots))[numbered]:
        options = spots[index] + spiral
        is_free = np.abs(options - middle).max(axis=1) < reach - width / 2
        for others, gap in ((centres, width), (np.delete(spots, index, axis=0), 0.65 * width)):
            is_free &= (np.linalg.norm(options[:, None] - others, axis=2) >= gap).all(axis=1)
        centres = np.vstack([centres, options[is_free.argmax()]])
    return centres


def _km_from(origin: Pin, latitudes: np.ndarray, longitudes: np.ndarray) -> np.ndarray:
    east = ((longitudes - origin.longitude + 180) % 360 - 180) * np.cos(np.radians(origin.latitude))
    return EARTH_RADIUS_KM * np.radians(np.column_stack([east, latitudes - origin.latitude]))


def _density(warehouse: Warehouse, region: str, origin: Pin, edges: list[np.ndarray], place: Spec) -> Spec:
    counts = np.zeros((_CELLS, _CELLS))
    for piece in warehouse.scan("pois", ["latitude", "longitude"], {"region": [region]}):
        spots = _km_from(origin, *(column.to_numpy() for column in piece.drop_null().columns))
        counts += np.histogram2d(spots[:, 0], spots[:, 1], edges)[0]
    # A small town has too few places to fill fine cells.
    if np.mean(counts >= _FEWEST_IN_CELL) < 0.15:
        counts = counts[::2] + counts[1::2]
        counts, edges = counts[:, ::2] + counts[:, 1::2], [ends[::2] for ends in edges]
    east, north = (((ends[:-1] + ends[1:]) / 2).round(3).tolist() for ends in edges)
    rows = [
        {
            "x": east[i],
            "y": north[j],
            "shade": round(0.5 * np.log(counts[i, j]) / np.log(3 * counts.max()), 2),
        }
        for i, j in np.argwhere(counts >= _FEWEST_IN_CELL)
    ]
    size = {"expr": f"pow(0.9 * width / {len(counts)}, 2)"}
    return layer("square", rows, place | {"opacity": number("shade", scale=None)}, color=GREY, size=size)


def _scale_bar(corner: np.ndarray, reach: float, place: Spec) -> list[Spec]:
    power = 10 ** np.floor(np.log10(reach / 2))
    km = float(max(step * power for step in (1, 2, 5) if step == 1 or step * power <= reach / 2))
    rows = [
        {"x": float(corner[0]), "y": float(corner[1]), "end": float(corner[0]) + km, "label": f"{km:,g} km"}
    ]
    return [
        layer("rule", rows, place | {"x2": {"field": "end"}}, color=INK, strokeWidth=2),
        layer("text", rows, place | {"text": {"field": "label"}}, color=INK, align="left", dy=-10),
    ]
