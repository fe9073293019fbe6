"""Runs the benchmarks named, or all of them, and writes their tables into docs/performance.md."""

import os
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
    public,
    read,
    without_two_days,
    world,
)
from measuring import Figures, measure
from running import BIN, FIGURES, LISTS_ONLY, Rows, cells, main, program, ratio, serendip, with_stages

from serendip.warehouse.jars import local_jars

COMPARED = [
    "checkins",
    "pois",
    "incidence",
    "covisits",
    "neighbourhoods",
    "recommendations",
    "evaluation_lists",
    "metrics",
    "comparisons",
]


def warehouse_at(scale: float) -> Path:
    """A warehouse with everything that `recommend` reads."""
    if not (WORK / f"out-{scale:g}/recommendations").exists():
        serendip(WORK / f"out-{scale:g}", "run", *world(scale), "--skip", "covisits,neighbourhoods,evaluate")
    return WORK / f"out-{scale:g}"


def new_york() -> Rows:
    floor = program("floor", "city", public(NEW_YORK), fresh("floor")).whole
    out = fresh("new_york")
    plain = serendip(fresh("new_york_v2"), "run", "--checkins", NEW_YORK)
    run = serendip(out, "run", "--checkins", NEW_YORK, model=None)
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
        "`serendip run` with `discovery_v2`": plain.whole,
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
        "`serendip report`": serendip(out, "report").whole,
        "`serendip --help`": measure(BIN / "serendip", "--help").whole,
    }
    return [
        ["Work", "Seconds", "× floor"],
        *([name, cells(one)[0], ratio(one, floor)] for name, one in rows.items()),
    ]


def growth() -> Rows:
    rows = [["Work", *FIGURES, "× floor"]]
    for scale in (0.1, 0.3, 1):
        floor = program("floor", "world", world(scale)[1], fresh("floor")).whole
        run = serendip(fresh(f"out-{scale:g}"), "run", *world(scale), *LISTS_ONLY)
        total, *stages = with_stages(f"Run at scale {scale:g}", run)
        rows += [[f"Floor at scale {scale:g}", *cells(floor), "1"], [*total, ratio(run.whole, floor)]]
        rows += [[*stage, ""] for stage in stages]
    return rows


def whole() -> Rows:
    return _default_run("Default run")


def learning() -> Rows:
    return _default_run("Files to lists", "--skip", "covisits,neighbourhoods,evaluate,report")


def _default_run(title: str, *options: str) -> Rows:
    floor = program("floor", "world", world(1)[1], fresh("floor")).whole
    run = serendip(fresh("whole"), "run", *world(1), *options, model=None)
    rows = zip(with_stages(title, run), (run.whole, *run.steps.values()), strict=True)
    return [
        ["Work", *FIGURES, "× floor"],
        ["The floor", *cells(floor), "1"],
        *([*row, ratio(figures, floor)] for row, figures in rows),
    ]


def implicit() -> Rows:
    rows = [["Work", "Scale", *FIGURES[:3], "× `recommend`"]]
    for scale in (1, 0.1):
        out = warehouse_at(scale)
        ours = program("in_session", out, "recommend", "recommend", "recommend_again", "recommend_api").steps
        theirs = program("implicit_knn", for_peers(out)[0], python=peers_python()).steps
        results = {
            "Serendip `recommend`": ours["recommend"],
            "… over published lists, with the check": ours["recommend_again"],
            "… as `serendip.recommend(...)`": ours["recommend_api"],
            "`implicit` item-kNN": theirs["implicit"],
        }
        rows += [[name, f"{scale:g}", *_beside(one, ours["recommend"])] for name, one in results.items()]
    return rows


def spark_peers() -> Rows:
    out = warehouse_at(0.1)
    numbered = for_peers(out)[1]
    ours = program("in_session", out, "recommend", "recommend", "mllib_als").steps
    theirs = program("replay_knn", numbered, fresh("replay"), python=peers_python()).steps
    results = {
        "Serendip `recommend`": ours["recommend"],
        "MLlib ALS": ours["mllib_als"],
        "RePlay ItemKNN": theirs["replay"],
    }
    return [
        ["Work", *FIGURES[:3], "× `recommend`"],
        *([name, *_beside(one, ours["recommend"])] for name, one in results.items()),
    ]


def _beside(figures: Figures, ours: Figures) -> list[str]:
    return [*cells(figures)[:3], ratio(figures, ours)]


def baselines() -> Rows:
    models = ["discovery_v2", "discovery_plus", "item_knn", "als", "stacp", "lglmf", "rank_geofm"]
    steps = program("in_session", warehouse_at(0.1), "recommend", *models).steps
    return [["Model", *FIGURES[:2]], *([f"`{name}`", *cells(steps[name])[:2]] for name in models)]


def joins() -> Rows:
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


def one_region() -> Rows:
    run = serendip(fresh("skewed"), "run", *world(1, cities=False), *LISTS_ONLY)
    return [["Work", *FIGURES], *with_stages("The full set as one region", run)]


def lopsided() -> Rows:
    run = serendip(fresh("skewed"), "run", "--checkins", lopsided_city())
    return [["Work", *FIGURES], *with_stages("A lopsided city", run)]


def append() -> Rows:
    full = serendip(fresh("out-0.1"), "run", *world(0.1))
    history, *days = without_two_days(0.1, WORK / "out-0.1")
    for name in ("history", "session", "session-full", "appended"):
        fresh(name)
    warm = program("appending", WORK, *world(0.1)[1::2], history, *days).steps
    (WORK / "history").rename(WORK / "appended")
    cold = [serendip(WORK / "appended", "run", "--append", *world(0.1, day)).whole for day in days]
    for table in COMPARED:
        if len({row_hashes(read(WORK / name, table)) for name in ("out-0.1", "appended", "session")}) > 1:
            raise SystemExit(f"After appending, {table} differs from a full run's.")
    rows = [
        ["Work", "As a command, s", "Times faster", "In a running session, s", "Times faster"],
        ["Full run", cells(full.whole)[0], "", cells(warm["full"])[0], ""],
    ]
    for city, command in zip(("median", "largest"), cold, strict=True):
        pairs = (command, full.whole), (warm[city], warm["full"])
        rows.append(
            [f"A day of the {city} city", *(cell for a, b in pairs for cell in (cells(a)[0], ratio(b, a)))]
        )
    return rows


def row_hashes(frame: pd.DataFrame) -> int:
    return int(pd.util.hash_pandas_object(frame, index=False).sum())


if __name__ == "__main__":
    main(
        new_york,
        growth,
        implicit,
        spark_peers,
        joins,
        baselines,
        learning,
        whole,
        one_region,
        lopsided,
        append,
    )
