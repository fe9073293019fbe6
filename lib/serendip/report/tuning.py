"""What each swept setting does: to accuracy, and to the trade-off with serendipity."""

import re

from serendip.report import charts
from serendip.report.comparing import point_of
from serendip.report.measures import MEASURES
from serendip.report.parts import Column, Figure, Panel, Section, Table
from serendip.report.style import AMBER, BLUE, INK
from serendip.report.sweeps import CURVES, Sweep

_COLOURS = {MEASURES[metric].title: colour for metric, colour in zip(CURVES, (BLUE, AMBER, INK), strict=True)}
_MOST_LABELS = 6


def tuning_section(sweeps: list[Sweep], colours: dict[str, str]) -> Section:
    if not sweeps:
        text = "No setting has been swept. For the α curves, run `serendip run --tune` or `serendip tune`."
        return Section("tuning", "Tuning", text)
    text = (
        "These scores come from a validation split inside the training part. They leave the held-out "
        "check-ins untouched, and cannot be compared with the scores above."
    )
    panels = [_panel(sweep, f"tuning-{number}", colours) for number, sweep in enumerate(sweeps, start=1)]
    return Section("tuning", "Tuning", text, [_table(sweeps)], panels)


def _panel(sweep: Sweep, stem: str, colours: dict[str, str]) -> Panel:
    stem += re.sub(r"[^a-z0-9_]+", "-", f"-{sweep.model}-{sweep.setting}".lower())[:60].rstrip("-")
    populations = ["all"] if sweep.serves_everyone else ["all", "served"]
    figures = [_curves(sweep, stem, population) for population in populations]
    figures += _against_peers(sweep, stem, colours)
    text = f"{sweep.symbol} = {sweep.chosen} was chosen over all regions. " if sweep.chosen else ""
    if sweep.serves_everyone:
        text += "Every scored user gets a list, so the curves for served users are the same."
    return Panel(f"{sweep.model}: {sweep.symbol}", text, figures)


def _curves(sweep: Sweep, stem: str, population: str) -> Figure:
    rows = [
        {"series": title, "x": value, "y": score, "tip": f"{sweep.symbol} = {value}\n{title} {score:.4f}"}
        for metric, title in zip(CURVES, _COLOURS, strict=True)
        for value in sweep.values
        if (score := sweep.scores.get((value, population, metric))) is not None
    ]
    spec = charts.lines(rows, sweep.values, _COLOURS, sweep.symbol, "f_measure", sweep.peak(population))
    title = f"Accuracy at {sweep.n} by {sweep.symbol}, {population} users"
    caption = "The dashes mark the highest F-measure."
    if population == "served":
        caption += " Each value is scored on the users whom it serves, who may be few."
    return Figure(f"{stem}-{population}", title, caption, spec | {"height": 270})


def _against_peers(sweep: Sweep, stem: str, colours: dict[str, str]) -> list[Figure]:
    peers = [
        point_of(model, model, sweep.peers[model, "serendipity"], sweep.peers[model, "f_measure"])
        for model in colours
        if {(model, "serendipity"), (model, "f_measure")} <= sweep.peers.keys()
    ]
    scores = {
        value: (sweep.scores[value, "all", "serendipity"], sweep.scores[value, "all", "f_measure"])
        for value in sweep.values
        if {(value, "all", "serendipity"), (value, "all", "f_measure")} <= sweep.scores.keys()
    }
    if not scores:
        return []
    named = set(scores) if len(scores) <= _MOST_LABELS else {sweep.values[0], sweep.chosen, sweep.values[-1]}
    curve = [
        point_of(sweep.model, f"{sweep.symbol} = {value}", *pair) | {"label": value if value in named else ""}
        for value, pair in scores.items()
    ]
    spec = charts.trade_off(curve + peers, colours, joined=sweep.model)
    caption = "Labels give the setting."
    caption += " Other models are at their chosen or default values." if peers else ""
    return [Figure(f"{stem}-trade-off", f"{sweep.model} as {sweep.symbol} changes", caption, spec)]


def _table(sweeps: list[Sweep]) -> Table:
    keys = [("all", metric) for metric in (*CURVES, "serendipity")] + [("served", "f_measure")]
    columns = [Column("Model"), Column("Setting"), Column("Value"), Column("N", "d")]
    columns += [Column(MEASURES[metric].title, ".4f") for _, metric in keys[:-1]]
    columns += [Column("F-measure, served", ".4f"), Column("Regions", ",", "Where this value was chosen.")]
    rows = [
        [sweep.model, sweep.setting, value, sweep.n]
        + [sweep.scores.get((value, *key)) for key in keys]
        + [list(sweep.chosen_in.values()).count(value)]
        for sweep in sweeps
        for value in sweep.values
    ]
    caption = "The last column counts the regions in which a value was chosen."
    return Table("tuning", "Every swept value", caption, columns, rows, folded=True)
