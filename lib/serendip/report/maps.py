"""A map of one user's places, on which the region's own places draw the city."""

import numpy as np

from serendip.report.canvas import Canvas, Pin
from serendip.report.parts import Spec
from serendip.report.style import ACCENT, DOT, GREY, INK, coloured, layer, number
from serendip.warehouse.base import Warehouse

_CELLS = 56
_MOST_NUMBERED = 30
# A cell with fewer places could give away where a guarded one is.
_FEWEST_IN_CELL = 3
_COLOURS = {"Visited": INK, "Listed, by rank": ACCENT}


def place_map(warehouse: Warehouse, region: str, history: list[Pin], listed: list[Pin]) -> Spec:
    canvas = Canvas(history + listed)
    visited, new = (
        canvas.rows(pins, series=kind) for kind, pins in zip(_COLOURS, (history, listed), strict=True)
    )
    return canvas.chart(
        [
            _density(warehouse, region, canvas),
            layer("point", visited + new, canvas.place | {"color": coloured(_COLOURS)}, size=60, **DOT),
            *canvas.discs(new[:_MOST_NUMBERED], visited + new[_MOST_NUMBERED:]),
        ]
    )


def _density(warehouse: Warehouse, region: str, canvas: Canvas) -> Spec:
    counts, edges = np.zeros((_CELLS, _CELLS)), np.linspace(-canvas.reach, canvas.reach, _CELLS + 1)
    for piece in warehouse.scan("pois", ["latitude", "longitude"], {"region": [region]}):
        spots = canvas.spots(*(column.to_numpy() for column in piece.drop_null().columns))
        counts += np.histogram2d(spots[:, 0], spots[:, 1], edges)[0]
    # A small town has too few places to fill fine cells.
    if np.mean(counts >= _FEWEST_IN_CELL) < 0.15:
        counts = counts[::2] + counts[1::2]
        counts, edges = counts[:, ::2] + counts[:, 1::2], edges[::2]
    middles = ((edges[:-1] + edges[1:]) / 2).round(3).tolist()
    rows = [
        {
            "x": middles[i],
            "y": middles[j],
            "shade": round(0.5 * np.log(counts[i, j]) / np.log(3 * counts.max()), 2),
        }
        for i, j in np.argwhere(counts >= _FEWEST_IN_CELL)
    ]
    size = {"expr": f"pow(0.9 * width / {len(counts)}, 2)"}
    return layer(
        "square", rows, canvas.place | {"opacity": number("shade", scale=None)}, color=GREY, size=size
    )
