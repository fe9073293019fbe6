"""The models side by side at the longest list length, with their uncertainty."""

from typing import NamedTuple

from serendip.report import charts
from serendip.report.measures import BEYOND_ACCURACY, MEASURES, p_phrase, printed
from serendip.report.parts import Column, Figure, Panel, Section, Spec, Table
from serendip.report.results import BASELINE, Results
from serendip.report.style import GREEN, GREY, RED

_TILES = {
    "f_measure": ("Accuracy", "F-measure of the lists"),
    "hit_rate": ("Users with a hit", "Went on to visit a listed place"),
    "serendipity": ("Serendipity", "Hits that popularity missed, per slot"),
    "coverage": ("Coverage", "Places that are on someone's list"),
}
_SCOREBOARD = ("f_measure", "precision", "recall", "ndcg", "serendipity", *BEYOND_ACCURACY)
_VERDICTS = {1: "better", -1: "worse", 0: "no clear difference"}
_VERDICT_COLOURS = {_VERDICTS[1]: GREEN, _VERDICTS[-1]: RED, _VERDICTS[0]: GREY}


class Tile(NamedTuple):
    """One figure of the chosen model. `verdict` is against popularity, and empty where there is no test."""

    title: str
    meaning: str
    value: str
    baseline: str
    verdict: str


def tiles(results: Results) -> list[Tile]:
    found = []
    for metric, (title, meaning) in _TILES.items():
        own, theirs = results.value(results.chosen, metric), results.value(BASELINE, metric)
        if own is None:
            continue
        baseline = ""
        if theirs is not None and results.chosen != BASELINE:
            baseline = "0 by definition" if metric == "serendipity" else printed(metric, theirs)
        test = metric != "serendipity" and results.compare(results.chosen, BASELINE, metric)
        verdict = _VERDICTS[test.sign] if test else ""
        found.append(Tile(title, meaning, printed(metric, own), baseline, verdict))
    return found


def trade_off(results: Results, colours: dict[str, str]) -> Figure | None:
    points = []
    for model in colours:
        x, y = results.value(model, "serendipity"), results.value(model, "f_measure")
        if x is not None and y is not None:
            points.append(point_of(model, model, x, y) | _bounds(results, model))
    if not points:
        return None
    caption = "Up and right is better."
    caption += " Whiskers are 95% intervals." if results.intervals else ""
    title = f"Accuracy and serendipity, top {results.n}"
    spec = charts.trade_off(points, colours)
    return Figure("trade-off", title, caption, spec | {"usermeta": {"aspect": 0.68, "least": spec["height"]}})


def point_of(series: str, label: str, serendipity: float, f_measure: float) -> Spec:
    tip = f"{label}\nF-measure {f_measure:.4f}\nSerendipity {serendipity:.4f}"
    return {"series": series, "label": label, "x": serendipity, "y": f_measure, "tip": tip}


def models_section(results: Results) -> Section:
    panels = [_gaps(results, "all", "Which differences are more than chance?")]
    if not results.serves_everyone:
        panels.append(_gaps(results, "served", "And among the users to whom both models give a list?"))
    tables = [_scoreboard(results), _intervals(results), _tests(results)]
    return Section(
        "models",
        "Models",
        "Every model makes lists from the same training check-ins and is scored on the same held-out ones.",
        [table for table in tables if table.rows],
        [panel for panel in panels if panel.figures],
    )


def _bounds(results: Results, model: str) -> Spec:
    x, y = (results.intervals.get((model, "all", metric)) for metric in ("serendipity", "f_measure"))
    return {"x_low": x["low"], "x_high": x["high"], "y_low": y["low"], "y_high": y["high"]} if x and y else {}


def _scoreboard(results: Results) -> Table:
    models = results.models
    scores = {metric: [results.value(model, metric) for model in models] for metric in _SCOREBOARD}
    scores = {metric: values for metric, values in scores.items() if set(values) != {None}}
    strong = set()
    for column, (metric, values) in enumerate(scores.items(), start=1):
        best = (max if MEASURES[metric].direction > 0 else min)(v for v in values if v is not None)
        if len(set(values)) > 1:
            strong |= {(row, column) for row, value in enumerate(values) if value == best}
    measures = [MEASURES[metric] for metric in scores]
    return Table(
        "models",
        f"Scores of the top {results.n}, over all users",
        "Bold marks the best value of a column, whether or not its lead is more than chance. "
        "For spread and Gini, less counts as better.",
        [Column("Model"), *(Column(one.title, one.format, one.meaning) for one in measures)],
        list(zip(models, *scores.values(), strict=True)),
        frozenset(strong),
    )


def _gaps(results: Results, population: str, title: str) -> Panel:
    figures = []
    for metric in ("f_measure", "serendipity"):
        rows = []
        for rival in results.rivals:
            if (rival, metric) == (BASELINE, "serendipity"):
                continue
            if test := results.compare(results.chosen, rival, metric, population):
                tip = f"Against {rival}: {test.difference:+.4f} ({test.low:+.4f} to {test.high:+.4f})"
                tip += f"\n{test.users:,} users, {p_phrase(test.p_adjusted)}"
                place = {"x": test.difference, "low": test.low, "high": test.high}
                rows.append({"label": rival, "series": _VERDICTS[test.sign], "tip": tip} | place)
        if rows:
            spec = charts.differences(rows, _VERDICT_COLOURS, metric, "Lead over the other model")
            name = f"{results.chosen}: lead in {MEASURES[metric].title} at {results.n}"
            name += ", users whom both serve" if population == "served" else ""
            figures.append(Figure(f"difference-{metric}-{population}", name, "", spec))
    text = "Bars are 95% intervals of the difference. Colours follow the corrected test, which is stricter."
    return Panel(title, text, figures, _VERDICT_COLOURS)


def _intervals(results: Results) -> Table:
    columns = [Column("Model"), Column("Population"), Column("Metric"), Column("Users", ",")]
    columns += [Column(title, ".4f") for title in ("Value", "Low", "High")]
    rows = [
        [*key, *(row[field] for field in ("users", "value", "low", "high"))]
        for key, row in sorted(results.intervals.items())
    ]
    caption = f"95% bootstrap intervals for the top {results.n}."
    return Table("intervals", "Every interval", caption, columns, rows, folded=True)


def _tests(results: Results) -> Table:
    columns = [*map(Column, ("Model A", "Model B", "Population", "Metric")), Column("Users", ",")]
    columns += [Column("A", ".4f"), Column("B", ".4f")]
    columns += [Column(title, "+.4f") for title in ("A − B", "Low", "High")]
    columns += [Column("p", ".4f"), Column("Holm p", ".4f")]
    fields = ("users", "value_a", "value_b", "difference", "low", "high", "p_value", "p_adjusted")
    rows = [[*key, *(row[field] for field in fields)] for key, row in sorted(results.comparisons.items())]
    caption = f"For the top {results.n}. Served means the users to whom both models give a list."
    return Table("comparisons", "Every paired test", caption, columns, rows, folded=True)
