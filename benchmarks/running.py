"""Runs the programs that are measured, and writes tables of results into the docs."""

import re
import sys
from collections.abc import Callable
from pathlib import Path

from inputs import ROOT, WORK
from measuring import Figures, Measured, measure

BIN = Path(sys.executable).parent
PROGRAMS = ROOT / "benchmarks/programs"
LISTS_ONLY = ("--skip", "covisits,neighbourhoods")
FIGURES = ["Seconds", "Peak memory, GB", "Peak scratch, GB", "Cores busy"]

Rows = list[list[str]]


def serendip(warehouse: Path, *arguments: object, model: str | None = "discovery_v2") -> Measured:
    options = (
        "--warehouse",
        warehouse,
        *(("--set", f"model={model}") if model else ()),
        "--log-format",
        "json",
    )
    return measure(BIN / "serendip", *arguments, *options, warehouse=warehouse)


def program(name: str, *arguments: object, python: Path = Path(sys.executable)) -> Measured:
    return measure("env", f"PYSPARK_PYTHON={python}", python, PROGRAMS / f"{name}.py", *arguments)


def cells(figures: Figures) -> list[str]:
    return [f"{value:.1f}" for value in figures]


def ratio(figures: Figures, to: Figures) -> str:
    return f"{figures.seconds / to.seconds:.2f}"


def with_stages(name: str, run: Measured) -> Rows:
    return [
        [f"**{name}**", *cells(run.whole)],
        *([f"`{stage}`", *cells(one)] for stage, one in run.steps.items()),
    ]


def publish(name: str, rows: Rows) -> None:
    """Puts the table after the mark `<!-- name -->`, in whichever page has it."""
    rows = [rows[0], ["---", *["--:"] * (len(rows[0]) - 1)], *rows[1:]]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    print(table, flush=True)
    marked = re.compile(f"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        page.write_text(marked.sub(lambda _: table, page.read_text(), count=1))


def main(*benchmarks: Callable[[], Rows]) -> None:
    """Runs those that the command line names, or all."""
    known = {benchmark.__name__: benchmark for benchmark in benchmarks}
    if unknown := set(sys.argv[1:]) - set(known):
        raise SystemExit(f"There is no benchmark {', '.join(unknown)}. Choose from: {', '.join(known)}.")
    WORK.mkdir(parents=True, exist_ok=True)
    for name in sys.argv[1:] or known:
        publish(name, known[name]())
