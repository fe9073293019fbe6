"""Runs the command line in this process, on the shared Spark session, and reads what it wrote."""

import io
import random
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

from deltalake import DeltaTable

from cities import CATEGORIES, rows_of
from serendip.cli import main

HEADER = "region,user_id,poi_id,category,latitude,longitude,timestamp"
RESULTS = [
    "checkins",
    "pois",
    "rejects",
    "incidence",
    "covisits",
    "neighbourhoods",
    "category_similarity",
    "recommendations",
    "split",
    "evaluation_lists",
    "user_metrics",
    "regions",
    "comparisons",
    "metrics",
]


class Result(NamedTuple):
    code: int
    output: str


def attempt(command, *options, model="discovery_v2"):
    """With `model=None` it is the default model, whose lists take longer and depend on earlier runs."""
    output, arguments = (
        io.StringIO(),
        [*command.split(), *(("--set", f"model={model}") if model else ()), *options],
    )
    with redirect_stdout(output), redirect_stderr(output):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as exit:
            return Result(exit.code, output.getvalue())
    return Result(0, output.getvalue())


def serendip(*arguments, **model):
    result = attempt(*arguments, **model)
    assert result.code == 0, result.output
    return result.output


def refusal(*arguments):
    result = attempt(*arguments)
    assert result.code == 1, result.output
    assert "Traceback" not in result.output
    return result.output


def table(warehouse, name):
    return DeltaTable(warehouse / name).to_pyarrow_dataset().to_table()


def contents(warehouse, names=RESULTS):
    return {name: sorted(rows_of(table(warehouse, name)), key=repr) for name in names}


def files_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def town(region, days=range(1, 21), users=25, seed=0):
    """Lines of a check-in file."""
    chance, lines = random.Random(f"{region}{days}{seed}"), []
    for day in days:
        for user in range(users):
            poi = int(60 * chance.random() ** 2)
            place = f"p{poi},{CATEGORIES[poi % 5]},{40 + poi / 100},{9 + poi % 7 / 100}"
            lines.append(f"{region},u{user},{place},2024-03-{day:02}T{chance.randrange(24):02}:00:00Z")
    return lines


def write_checkins(path, *parts):
    path.write_text("\n".join([HEADER, *(line for part in parts for line in part)]) + "\n")
    return path
