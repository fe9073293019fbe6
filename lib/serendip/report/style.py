"""The look that every chart shares."""

from collections.abc import Iterable, Mapping
from itertools import cycle

from serendip.report.parts import Spec
from serendip.report.results import BASELINE

ACCENT = "#d6336c"
INK = "#1b2236"
GREY = "#7b8394"
MIST = "#e6e8ee"
BLUE = "#1c7ed6"
GREEN = "#0b8a6a"
RED = "#c9431b"
AMBER = "#e8960c"

DOT = {"filled": True, "opacity": 1, "stroke": "white", "strokeWidth": 1}
PALETTE = (BLUE, AMBER, GREEN, "#7048e8", "#22b8cf", "#8a5a2b", "#82b020", INK)

_CONFIG = {
    "font": "Inter, system-ui, Helvetica, Arial, sans-serif",
    "aria": False,
    "view": {"stroke": None},
    "title": {"anchor": "start", "color": INK, "fontSize": 14, "offset": 12},
    "axis": {
        "domain": False,
        "ticks": False,
        "gridColor": MIST,
        "labelColor": "#5b6478",
        "labelFontSize": 11,
        "labelPadding": 6,
        "titleColor": "#5b6478",
        "titleFontSize": 11,
        "titleFontWeight": 500,
        "titlePadding": 8,
    },
    "axisX": {"labelBound": 4},
    "legend": {
        "title": None,
        "orient": "bottom",
        "columns": 3,
        "labelColor": INK,
        "labelFontSize": 11,
        "symbolOpacity": 1,
    },
}


def colours_of(models: Iterable[str], chosen: str) -> dict[str, str]:
    """The chosen model stands out, and the baseline stands back."""
    fixed, others = {BASELINE: GREY, chosen: ACCENT}, cycle(PALETTE)
    ordered = sorted(set(models), key=lambda model: (model != chosen, model == BASELINE, model))
    return {model: fixed.get(model) or next(others) for model in ordered}


def coloured(colours: Mapping[str, str]) -> Spec:
    return {
        "field": "series",
        "type": "nominal",
        "scale": {"domain": list(colours), "range": list(colours.values())},
    }


def chart(layers: list[Spec], height: int, **more: object) -> Spec:
    """Text from the data goes only into rows and domains, which Vega never reads as expressions.

    With a `usermeta`, the page makes the height `aspect` times the width, and no less than `least`.
    """
    return {"width": 440, "height": height, "layer": layers, "config": _CONFIG, **more}


def layer(mark: str, rows: list[Spec], encoding: Spec, **style: object) -> Spec:
    """The `tip` of each row, where there is one, is its tooltip."""
    tooltip = {"tooltip": {"field": "tip"}} if rows and "tip" in rows[0] and mark != "line" else {}
    return {"data": {"values": rows}, "mark": {"type": mark, **style}, "encoding": encoding | tooltip}


def number(field: str, **more: object) -> Spec:
    return {"field": field, "type": "quantitative", **more}
