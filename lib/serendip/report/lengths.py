"""Each metric against the length of the list."""

from collections.abc import Iterable

from serendip.report import charts
from serendip.report.measures import ACCURACY, BEYOND_ACCURACY, MEASURES, printed
from serendip.report.parts import Figure, Panel, Section
from serendip.report.results import Results


def lengths_section(results: Results, colours: dict[str, str]) -> Section:
    legend = {model: colour for model, colour in colours.items() if model in results.models}

    def panel(title: str, text: str, metrics: Iterable[str], population: str = "all") -> Panel:
        figures = [_figure(results, legend, metric, population) for metric in metrics]
        return Panel(title, text, list(filter(None, figures)), legend, folded=population == "served")

    panels = [
        panel("Accuracy", "A user who gets no list scores 0.", ACCURACY),
        panel("Beyond accuracy", "What the lists are like, hit or miss.", BEYOND_ACCURACY),
    ]
    if not results.serves_everyone:
        text = "Each model is scored on its own users here, so the lines cannot be compared with each other."
        panels.append(panel("Accuracy for the users who get a list", text, ACCURACY, "served"))
    text = "Each metric for lists of N places, over all regions together."
    return Section("lengths", "List length", text, panels=[one for one in panels if one.figures])


def _figure(results: Results, colours: dict[str, str], metric: str, population: str) -> Figure | None:
    measure = MEASURES[metric]
    rows = [
        {"series": model, "x": str(n), "y": value, "tip": f"{model}\nTop {n}: {printed(metric, value)}"}
        for model in colours
        for n in results.cutoffs
        if (value := results.values.get((model, n, population, metric))) is not None
    ]
    if not rows:
        return None
    spec = charts.lines(rows, list(map(str, results.cutoffs)), colours, "N", metric)
    title = measure.title + (", served users" if population == "served" else "")
    return Figure(f"{metric}-{population}", title, measure.meaning, spec)
