"""Runs the benchmarks named, or all of them, and writes their tables into docs/performance.md."""

import os
import re
import sys
from pathlib import Path

import pandas as pd
from inputs import (
    NEW_YORK,
    ROOT,
    WORK,
    for_peers,
    fresh,
    lopsided_city,
    peers_python,
    read,
    without_a_day,
    world,
)
from measuring import Figures, Measured, measure

from serendip.warehouse.jars import local_jars

BIN = Path(sys.executable).parent
PROGRAMS = ROOT / "benchmarks/programs"
LISTS_ONLY = ("--skip", "covisits,neighbourhoods")
FIGURES = ["Seconds", "Peak memory, GB", "Peak scratch, GB", "Cores busy"]


def serendip(warehouse: Path, *arguments: object) -> Measured:
    options = ("--warehouse", warehouse, "--set", "model=discovery_v2", "--log-format", "json")
    return measure(BIN / "serendip", *arguments, *options, warehouse=warehouse)


def program(name: str, *arguments: object, python: Path = Path(sys.executable)) -> Measured:
    return measure("env", f"PYSPARK_PYTHON={python}", python, PROGRAMS / f"{name}.py", *arguments)


def warehouse_at(scale: float) -> Path:
    """A warehouse with everything that `recommend` reads."""
    if not (WORK / f"out-{scale:g}/recommendations").exists():
        serendip(WORK / f"out-{scale:g}", "run", *world(scale), "--skip", "covisits,neighbourhoods,evaluate")
    return WORK / f"out-{scale:g}"


def cells(figures: Figures) -> list[str]:
    return [f"{value:.1f}" for value in figures]


def ratio(figures: Figures, to: Figures) -> str:
    return f"{figures.seconds / to.seconds:.2f}"


def with_stages(name: str, run: Measured) -> list[list[str]]:
    return [
        [f"**{name}**", *cells(run.whole)],
        *([f"`{stage}`", *cells(one)] for stage, one in run.steps.items()),
    ]


def new_york() -> list[list[str]]:
    if not NEW_YORK.exists():
        raise SystemExit("The New York check-ins are absent. Set SERENDIP_REFERENCE to the public data sets.")
    floor = program("floor", "city", NEW_YORK, fresh("floor")).whole
    out = fresh("new_york")
    run = serendip(out, "run", "--checkins", NEW_YORK)
    api = f"import serendip; serendip.run({str(NEW_YORK)!r}, {str(fresh('api'))!r})"
    submit = [
        "env",
        f"PATH={BIN}:{os.environ['PATH']}",
        BIN / "spark-submit",
        "--properties-file",
        ROOT / "conf/laptop.conf",
    ]
    submit += ["--driver-class-path", os.pathsep.join(map(str, local_jars(()))), ROOT / "jobs/run.py"]
    rows = {
        "The floor": floor,
        "`serendip run`": run.whole,
        **{f"… `{stage}`": figures for stage, figures in run.steps.items()},
        "`serendip.run(...)` in Python": measure(sys.executable, "-c", api).whole,
        "`spark-submit jobs/run.py`": measure(
            *submit, "--checkins", NEW_YORK, "--warehouse", fresh("submitted")
        ).whole,
        "`serendip explain`": serendip(out, "explain", "--user", "470").whole,
        "`serendip related`": serendip(
            out, "related", "--poi", read(out, "covisits")["poi_a"].mode()[0]
        ).whole,
        "`serendip export`": serendip(
            out, "export", "--table", "recommendations", "--output", WORK / "a.csv"
        ).whole,
        "`serendip --help`": measure(BIN / "serendip", "--help").whole,
    }
    return [
        ["Work", "Seconds", "× floor"],
        *([name, cells(one)[0], ratio(one, floor)] for name, one in rows.items()),
    ]


def growth() -> list[list[str]]:
    rows = [["Work", *FIGURES, "× floor"]]
    for scale in (0.1, 0.3, 1):
        floor = program("floor", "world", world(scale)[1], fresh("floor")).whole
        run = serendip(fresh(f"out-{scale:g}"), "run", *world(scale), *LISTS_ONLY)
        total, *stages = with_stages(f"Run at scale {scale:g}", run)
        rows += [[f"Floor at scale {scale:g}", *cells(floor), "1"], [*total, ratio(run.whole, floor)]]
        rows += [[*stage, ""] for stage in stages]
    return rows


def whole() -> list[list[str]]:
    return [["Work", *FIGURES], *with_stages("Default run", serendip(fresh("out-1"), "run", *world(1)))]


def peers() -> list[list[str]]:
    rows = [["Work", "Scale", *FIGURES[:3], "× `recommend`"]]
    for scale in (1, 0.1):
        out = warehouse_at(scale)
        incidence, numbered = for_peers(out)
        steps = [
            "recommend",
            "recommend",
            "recommend_again",
            "recommend_api",
            *(["als"] if scale < 1 else []),
        ]
        ours = program("in_session", out, *steps).steps
        results = {
            "Serendip `recommend`": ours["recommend"],
            "… over published lists, with the check": ours["recommend_again"],
            "… as `serendip.recommend(...)`": ours["recommend_api"],
            "`implicit` item-kNN": program("implicit_knn", incidence, python=peers_python()).steps[
                "implicit"
            ],
        }
        if scale < 1:
            results["MLlib ALS"] = ours["als"]
            results["RePlay ItemKNN"] = program(
                "replay_knn", numbered, fresh("replay"), python=peers_python()
            ).steps["replay"]
        rows += [
            [name, f"{scale:g}", *cells(one)[:3], ratio(one, ours["recommend"])]
            for name, one in results.items()
        ]
    return rows


def joins() -> list[list[str]]:
    names = ["neighbourhoods", "covisits"]
    steps = program(
        "in_session",
        warehouse_at(0.1),
        *names,
        *(f"{kind}{name}" for name in names for kind in ("plain_", "")),
    ).steps
    rows = [["Stage", "Serendip, s", "Plain self-join, s", "Times faster"]]
    for name in names:
        ours, plain = steps[name], steps[f"plain_{name}"]
        rows.append([f"`{name}`", cells(ours)[0], cells(plain)[0], ratio(plain, ours)])
    return rows


def skew() -> list[list[str]]:
    one_region = serendip(fresh("skewed"), "run", *world(1, cities=False), *LISTS_ONLY)
    lopsided = serendip(fresh("skewed"), "run", "--checkins", lopsided_city())
    return [
        ["Work", *FIGURES],
        *with_stages("The full set as one region", one_region),
        *with_stages("A lopsided city", lopsided),
    ]


def append() -> list[list[str]]:
    full = serendip(fresh("out-0.1"), "run", *world(0.1))
    history, day = without_a_day(0.1, WORK / "out-0.1")
    serendip(fresh("appended"), "run", *world(0.1, history))
    appended = serendip(WORK / "appended", "run", "--append", *world(0.1, day))
    for table in (
        "checkins",
        "pois",
        "incidence",
        "covisits",
        "neighbourhoods",
        "recommendations",
        "evaluation_lists",
        "metrics",
    ):
        a, b = (read(WORK / name, table) for name in ("out-0.1", "appended"))
        if len(a) != len(b) or row_hashes(a) != row_hashes(b):
            raise SystemExit(f"After appending, {table} differs from a full run's.")
    rows = [["Work", "Full run, s", "With `--append`, s", "Times faster"]]
    pairs = {"**Whole command**": (full.whole, appended.whole)} | {
        f"`{name}`": (one, appended.steps[name]) for name, one in full.steps.items()
    }
    return rows + [[name, cells(a)[0], cells(b)[0], ratio(a, b)] for name, (a, b) in pairs.items()]


def row_hashes(frame: pd.DataFrame) -> int:
    return int(pd.util.hash_pandas_object(frame, index=False).sum())


def publish(name: str, rows: list[list[str]]) -> None:
    rows.insert(1, ["---", *["--:"] * (len(rows[0]) - 1)])
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    print(table, flush=True)
    page = ROOT / "docs/performance.md"
    page.write_text(
        re.sub(
            f"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)",
            lambda _: table,
            page.read_text(),
            count=1,
            flags=re.S,
        )
    )


BENCHMARKS = {
    benchmark.__name__: benchmark for benchmark in (new_york, growth, peers, joins, whole, skew, append)
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
        raise SystemExit(f"There is no benchmark {', '.join(unknown)}. Choose from: {', '.join(BENCHMARKS)}.")
    WORK.mkdir(parents=True, exist_ok=True)
    for name in sys.argv[1:] or BENCHMARKS:
        publish(name, BENCHMARKS[name]())
