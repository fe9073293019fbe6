"""One row for each region."""

from serendip.report.census import Size
from serendip.report.measures import MEASURES
from serendip.report.parts import Column, Section, Table
from serendip.report.results import REGIONAL_METRICS, Results
from serendip.report.sweeps import Sweep


def regions_section(sizes: list[Size], results: Results, sweeps: list[Sweep]) -> Section:
    names = [size.region for size in sizes]
    cells: dict[Column, list] = {
        Column("Region"): names,
        Column("Users", ","): [size.users for size in sizes],
        Column("Places", ","): [size.pois for size in sizes],
        Column("Check-ins", ","): [size.checkins for size in sizes],
    }
    for metric in REGIONAL_METRICS:
        measure = MEASURES[metric]
        scores = [results.regional.get((name, results.chosen, metric)) for name in names]
        cells[Column(measure.title, measure.format, measure.meaning)] = scores
    for sweep in sweeps:
        if sweep.model == results.chosen:
            cells[Column(f"Chosen {sweep.symbol}")] = [sweep.chosen_in.get(name) for name in names]
    for model in results.rivals:
        scores = [results.regional.get((name, model, "f_measure")) for name in names]
        cells[Column(f"F of {model}", MEASURES["f_measure"].format)] = scores
    cells = {column: values for column, values in cells.items() if set(values) != {None}}
    caption = ""
    if results.regional:
        caption = f"Scores are for the top {results.n} of {results.chosen}, unless a column names a model. "
        caption += "They are untested, and those of small regions are mostly noise."
    table = Table("regions", "Every region", caption, list(cells), list(zip(*cells.values(), strict=True)))
    return Section("regions", "Regions", "Select a column's heading to sort by it.", [table])
