"""Kills `serendip run` with SIGKILL at seeded moments, and checks the warehouse after each.

Every table must read as it was before the run or as an undisturbed run leaves it, and a rerun must finish
with the undisturbed run's tables. Every second run replaces an older warehouse; the others start from none.
"""

import argparse
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pandas as pd
from deltalake import DeltaTable

import serendip
from serendip.stages.registry import NIGHTLY
from serendip.synthetic import write_city

USERS = 80
RESULTS = [table for stage in NIGHTLY.values() for table in stage.writes]

Tables = dict[str, pd.DataFrame]


class Moment(NamedTuple):
    stage: str
    seconds: float


def start(checkins: str, warehouse: Path) -> subprocess.Popen[str]:
    """The run leads a process group, which its JVM joins."""
    options = ["--checkins", checkins, "--warehouse", str(warehouse), "--log-format", "json"]
    command = [sys.executable, "-m", "serendip", "run", *options]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True)


def events(run: subprocess.Popen[str], kind: str) -> Iterator[dict]:
    return (event for event in map(json.loads, run.stdout or ()) if event["kind"] == kind)


def undisturbed(checkins: str, warehouse: Path) -> dict[str, float]:
    """The seconds that each stage took."""
    with start(checkins, warehouse) as run:
        seconds = {event["stage"]: event["seconds"] for event in events(run, "finished")}
    if run.returncode:
        sys.exit("The undisturbed run failed.")
    return seconds


def moments(seconds: dict[str, float], count: int, seed: int) -> list[Moment]:
    """Each stage has its turn, and the draw leans to its end, where it commits."""
    draw = random.Random(seed)
    stages = islice(cycle(draw.sample(list(seconds), len(seconds))), count)
    return [Moment(stage, seconds[stage] * draw.random() ** 0.5) for stage in stages]


def killed(checkins: str, warehouse: Path, moment: Moment) -> bool:
    """False if the run had ended by then."""
    with start(checkins, warehouse) as run:
        if any(event["stage"] == moment.stage for event in events(run, "started")):
            time.sleep(moment.seconds)
        if run.poll() is None:
            os.killpg(run.pid, signal.SIGKILL)
    if run.returncode > 0:
        sys.exit(f"The run that was to be killed in {moment.stage} failed by itself.")
    return run.returncode == -signal.SIGKILL


def read(warehouse: Path) -> Tables:
    """Every table that has been written, read by delta-rs, in an order that does not depend on its files."""
    written = {commit.parents[1].name for commit in warehouse.glob("*/_delta_log/*1.json")}
    frames = {
        name: DeltaTable(warehouse / name).to_pyarrow_dataset().to_table().to_pandas() for name in written
    }
    results = {name: frames[name] for name in RESULTS if name in frames}
    return {name: frame.sort_values(list(frame), ignore_index=True) for name, frame in results.items()}


def same(left: pd.DataFrame | None, right: pd.DataFrame | None) -> bool:
    """A sum's last bits depend on the order in which its tasks finish."""
    if left is None or right is None:
        return left is right
    try:
        pd.testing.assert_frame_equal(left, right, rtol=1e-12, atol=1e-12)
    except AssertionError:
        return False
    return True


def differing(found: Tables, wanted: Tables) -> list[str]:
    return [name for name in RESULTS if not same(found.get(name), wanted.get(name))]


def drill(folder: Path, count: int, seed: int) -> int:
    """Prints a line for each moment, and returns the number that failed."""
    old_input, new_input = (
        str(write_city(folder / f"city{n}", users=USERS, seed=n).checkins) for n in (0, 1)
    )
    seconds = undisturbed(new_input, folder / "new")
    serendip.run(old_input, folder / "old")
    old, new = read(folder / "old"), read(folder / "new")
    failures = 0
    for number, moment in enumerate(moments(seconds, count, seed), 1):
        warehouse, before = folder / f"moment{number}", old if number % 2 else {}
        while True:
            shutil.rmtree(warehouse, ignore_errors=True)
            if before:
                shutil.copytree(folder / "old", warehouse)
            if killed(new_input, warehouse, moment):
                break
            moment = moment._replace(seconds=moment.seconds / 2)
        found = read(warehouse)
        changed = differing(found, before)
        faults = [f"{name} is torn" for name in changed if name in differing(found, new)]
        serendip.run(new_input, warehouse)
        faults += [f"{name} differs after the rerun" for name in differing(read(warehouse), new)]
        failures += bool(faults)
        origin = "old warehouse" if before else "no warehouse"
        print(
            f"{number:>3}  {moment.stage:<15}+{moment.seconds:4.1f} s  {origin}, "
            f"{len(changed)} of {len(RESULTS)} tables changed: {'; '.join(faults) or 'ok'}",
            flush=True,
        )
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moments", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        failures = drill(Path(folder), options.moments, options.seed)
    print(f"{options.moments - failures} of {options.moments} moments passed.")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
