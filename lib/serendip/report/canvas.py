"""The ground of a map that needs no tiles: a square in km, its scale bar and its numbered discs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from serendip.geography import EARTH_RADIUS_KM
from serendip.report.parts import Spec
from serendip.report.style import ACCENT, DOT, INK, chart, layer, number

_SIDE = 440
# A disc's share of the map's width, on a phone.
_DISC = 0.058


class Pin(NamedTuple):
    latitude: float
    longitude: float
    label: str = ""
    tip: str = ""


class Canvas:
    """A square around `pins`. `reach` is half its side, and a spot is km east and north of its middle."""

    def __init__(self, pins: Sequence[Pin]) -> None:
        latitudes, longitudes = _degrees(pins)
        ordered = np.sort(longitudes)
        # The map is cut where no pin is, which may be the date line or not.
        gaps = np.diff(ordered, append=ordered[0] + 360)
        self._middle = (latitudes.min() + latitudes.max()) / 2, ordered[gaps.argmax()] + gaps.max() / 2 + 180
        self.reach = max(1.16 * float(np.abs(self.spots(latitudes, longitudes)).max()), 0.5)
        scale = {"domain": [-self.reach, self.reach], "nice": False}
        self.place = {axis: number(axis, scale=scale, axis=None) for axis in "xy"}

    def spots(self, latitudes: np.ndarray, longitudes: np.ndarray) -> np.ndarray:
        latitude, longitude = self._middle
        east = ((longitudes - longitude + 180) % 360 - 180) * np.cos(np.radians(latitude))
        return EARTH_RADIUS_KM * np.radians(np.column_stack([east, latitudes - latitude]))

    def rows(self, pins: Sequence[Pin], **more: object) -> list[Spec]:
        spots = self.spots(*_degrees(pins)).round(3).tolist()
        return [
            {"x": x, "y": y, "label": pin.label, **({"tip": pin.tip} if pin.tip else {}), **more}
            for pin, (x, y) in zip(pins, spots, strict=True)
        ]

    def discs(self, rows: list[Spec], beside: list[Spec]) -> list[Spec]:
        """Each row's label on a disc that covers no other, nor a spot of `rows` or `beside`."""
        spots = np.array([(row["x"], row["y"]) for row in rows + beside]).reshape(-1, 2)
        discs = [
            row | {"x": x, "y": y, "true_x": row["x"], "true_y": row["y"]}
            for row, (x, y) in zip(rows, self._spread(spots, len(rows)).round(3).tolist(), strict=True)
        ]
        leaders = self.place | {"x2": {"field": "true_x"}, "y2": {"field": "true_y"}}
        labels = self.place | {"text": {"field": "label"}}
        return [
            layer("rule", discs, leaders, color=ACCENT, opacity=0.5),
            layer("point", discs, self.place, color=ACCENT, size=340, **DOT),
            layer("text", discs, labels, color="white", fontSize=10, fontWeight=700),
        ]

    def chart(self, layers: list[Spec]) -> Spec:
        filled = [one for one in (*self._scale_bar(), *layers) if one["data"]["values"]]
        return chart(filled, _SIDE, usermeta={"aspect": 1, "least": 0})

    def _spread(self, spots: np.ndarray, count: int) -> np.ndarray:
        """Moves a disc along a spiral from each of the first `count` spots, until it is free."""
        width, turns = _DISC * 2 * self.reach, np.arange(400)
        spiral = 0.3 * width * (np.sqrt(turns) * [np.cos(2.4 * turns), np.sin(2.4 * turns)]).T
        centres = np.empty((0, 2))
        for index in range(count):
            options = spots[index] + spiral
            is_free = np.abs(options).max(axis=1) < self.reach - width / 2
            for others, gap in ((centres, width), (np.delete(spots, index, axis=0), 0.65 * width)):
                is_free &= (np.linalg.norm(options[:, None] - others, axis=2) >= gap).all(axis=1)
            centres = np.vstack([centres, options[is_free.argmax()]])
        return centres

    def _scale_bar(self) -> list[Spec]:
        corner, power = -0.92 * self.reach, 10 ** np.floor(np.log10(self.reach / 2))
        km = float(max(step * power for step in (1, 2, 5) if step == 1 or step * power <= self.reach / 2))
        rows = [{"x": corner, "y": corner, "end": corner + km, "label": f"{km:,g} km"}]
        return [
            layer("rule", rows, self.place | {"x2": {"field": "end"}}, color=INK, strokeWidth=2),
            layer("text", rows, self.place | {"text": {"field": "label"}}, color=INK, align="left", dy=-10),
        ]


def _degrees(pins: Sequence[Pin]) -> np.ndarray:
    return np.array([pin[:2] for pin in pins], float).reshape(-1, 2).T
