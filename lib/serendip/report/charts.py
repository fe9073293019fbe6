"""Three kinds of chart, as Vega-Lite: lines, labelled points and intervals."""

from collections.abc import Mapping, Sequence

from serendip.report.measures import MEASURES
from serendip.report.parts import Spec
from serendip.report.style import ACCENT, DOT, GREY, INK, chart, coloured, layer, number

Box = tuple[float, float, float, float]


# Labels are laid out for a phone's plot, in pixels, and so have room on any wider one.
_PLOT_WIDTH, _PLOT_HEIGHT, _LETTER, _LINE = 270, 300, 6.5, 13


def lines(
    rows: list[Spec],
    steps: Sequence[str],
    colours: Mapping[str, str],
    x_title: str,
    metric: str,
    marked: str | None = None,
) -> Spec:
    """`rows` hold a `series`, a step `x` and a `y`. The step `marked` gets a rule."""
    x = {
        "field": "x",
        "type": "ordinal",
        "scale": {"type": "point", "domain": list(steps), "padding": 0.25},
        "axis": {"title": x_title, "labelAngle": 0, "labelOverlap": True, "titleY": 30},
    }
    encoding = {"x": x, "y": number("y", axis=_axis(metric)), "color": coloured(colours)}
    behind = [row for row in rows if colours[row["series"]] != ACCENT]
    ahead = [row for row in rows if colours[row["series"]] == ACCENT]
    layers = [layer("rule", [{"x": marked}], {"x": x}, color=GREY, strokeDash=[3, 3])] if marked else []
    for part, width, size in ((behind, 1.6, 45), (ahead, 2.8, 75)):
        if part:
            layers.append(layer("line", part, encoding, strokeWidth=width, order=False))
            layers.append(layer("point", part, encoding, size=size, **DOT))
    return chart(layers, 190)


def trade_off(points: list[Spec], colours: Mapping[str, str], joined: str | None = None) -> Spec:
    """F-measure `y` against serendipity `x`. A point may have intervals, from `x_low` to `y_high`.

    The points of the series `joined` make a curve. Earlier points lie on top.
    """
    right, top = (
        1.12 * max(point.get(f"{axis}_high") or point[axis] for point in points) or 1 for axis in "xy"
    )
    x_axis, y_axis = _axis("serendipity", "Serendipity →"), _axis("f_measure", "Accuracy (F-measure) →")
    x = number("x", scale={"domain": [-0.04 * right, right], "nice": False}, axis=x_axis)
    y = number("y", scale={"domain": [0, top], "nice": False}, axis=y_axis)
    encoding: Spec = {"x": x, "y": y, "color": coloured(colours) | {"legend": None}}
    layers = []
    if bounded := [point for point in points if "x_low" in point]:
        for axis in "xy":
            ends = {axis: encoding[axis] | {"field": f"{axis}_low"}, f"{axis}2": {"field": f"{axis}_high"}}
            layers.append(layer("rule", bounded, encoding | ends, opacity=0.4, strokeWidth=1.5))
    if curve := [point for point in points if point["series"] == joined]:
        layers.append(layer("line", curve, encoding, strokeWidth=2.5, order=False))
    offsets = {name: {"expr": f"datum.{name}"} for name in ("align", "dx", "dy")}
    layers += [
        layer("point", points[::-1], encoding, size=130, **DOT),
        layer(
            "text",
            _with_label_offsets(points, right, top),
            encoding | {"text": {"field": "label"}},
            fontSize=11.5,
            fontWeight=600,
            limit=150,
            **offsets,
        ),
    ]
    return chart(layers, _PLOT_HEIGHT)


def differences(rows: list[Spec], colours: Mapping[str, str], metric: str, x_title: str) -> Spec:
    """`rows` hold a `label`, a `series`, and an `x` between `low` and `high`."""
    y = {
        "field": "label",
        "type": "nominal",
        "scale": {"domain": [row["label"] for row in rows]},
        "axis": {"title": None, "labelColor": INK, "labelFontSize": 12, "labelLimit": 110},
    }
    x = number("x", axis=_axis(metric, x_title), scale={"padding": 12, "nice": False})
    encoding = {"x": x, "y": y, "color": coloured(colours)}
    ends = {"x": x | {"field": "low"}, "x2": {"field": "high"}}
    layers = [
        layer("rule", [{"x": 0}], {"x": x}, color=INK),
        layer("rule", rows, encoding | ends, strokeWidth=3, strokeCap="round", opacity=0.55),
        layer("point", rows, encoding, size=110, **DOT),
    ]
    return chart(layers, 20 + 30 * len(rows))


def _axis(metric: str, title: str | None = None) -> Spec:
    is_share = MEASURES[metric].format.endswith("%")
    return {"title": title, "tickCount": 5, "format": "~%" if is_share else "~f"}


def _with_label_offsets(points: list[Spec], right: float, top: float) -> list[Spec]:
    """Puts each label at the corner of its point where it covers the least."""
    spots = [(point["x"] / right * _PLOT_WIDTH, (1 - point["y"] / top) * _PLOT_HEIGHT) for point in points]
    taken: list[Box] = [(x - 6, y - 6, x + 6, y + 6) for x, y in spots]
    taken += [(-1000, -1000, -10, 1000), (_PLOT_WIDTH, -1000, 1000, 1000), (0, _PLOT_HEIGHT, 1000, 1000)]
    placed = []
    for point, (x, y) in zip(points, spots, strict=True):
        width = _LETTER * len(point["label"])
        corners = {
            (dx, dy): (left, y + dy - _LINE / 2, left + width, y + dy + _LINE / 2)
            for dy in (-12, 13, -25, 26)
            for dx, left in ((7, x + 7), (-7, x - 7 - width))
        }
        dx, dy = min(corners, key=lambda corner: sum(_overlap(corners[corner], box) for box in taken))
        taken.append(corners[dx, dy])
        placed.append(point | {"dx": dx, "dy": dy, "align": "left" if dx > 0 else "right"})
    return placed


def _overlap(a: Box, b: Box) -> float:
    return max(0, min(a[2], b[2]) - max(a[0], b[0])) * max(0, min(a[3], b[3]) - max(a[1], b[1]))
