"""Runs a command, and measures its time, memory, scratch disk and use of the cores."""

import json
import os
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

GB = 1e9


class Sample(NamedTuple):
    time: float
    memory: int
    scratch: int
    busy: float


class Figures(NamedTuple):
    """`memory` is all processes' peak proportional set size. `cores` is the mean number busy."""

    seconds: float
    memory: float
    scratch: float
    cores: float


class Measured(NamedTuple):
    """`steps` has the figures of each step that the command reported as a line of JSON."""

    whole: Figures
    steps: dict[str, Figures]


def measure(*command: object, warehouse: Path | None = None) -> Measured:
    print("$", *command, flush=True)
    with tempfile.TemporaryDirectory() as spill:
        folders = [Path(spill), *([warehouse / "_serendip_scratch"] if warehouse else [])]
        started, samples, steps = time.monotonic(), [], {}
        environment = os.environ | {"SPARK_LOCAL_DIRS": spill, "SPARK_LOCAL_IP": "127.0.0.1"}
        with psutil.Popen(
            list(map(str, command)), stdout=subprocess.PIPE, env=environment, text=True
        ) as process:
            ended = threading.Event()
            sampler = threading.Thread(target=_sample, args=(process, folders, samples, ended))
            sampler.start()
            for event in (json.loads(line) for line in process.stdout if line.startswith("{")):
                if event.get("seconds"):
                    steps[event["stage"]] = _figures(samples, event["seconds"])
                    print(" ", event["stage"], steps[event["stage"]], event.get("rows", ""), flush=True)
            code, whole = process.wait(), _figures(samples, time.monotonic() - started)
            ended.set()
            sampler.join()
    if code:
        raise SystemExit(f"The command failed with code {code}.")
    print(" ", whole, flush=True)
    return Measured(whole, steps)


def _figures(samples: list[Sample], seconds: float) -> Figures:
    recent = [sample for sample in samples if sample.time >= time.monotonic() - seconds] or [
        Sample(0, 0, 0, 0)
    ]
    _, memory, scratch, busy = zip(*recent, strict=True)
    return Figures(
        *(round(x, 2) for x in (seconds, max(memory) / GB, max(scratch) / GB, sum(busy) / len(busy)))
    )


def _sample(
    process: psutil.Process, folders: list[Path], samples: list[Sample], ended: threading.Event
) -> None:
    psutil.cpu_percent()
    while not ended.wait(1):
        # Processes and files come and go while they are being added up; the next sample will do.
        with suppress(psutil.Error, OSError):
            memory = sum(one.memory_full_info().pss for one in (process, *process.children(recursive=True)))
            scratch = sum(file.stat().st_size for folder in folders for file in folder.rglob("*"))
            samples.append(
                Sample(time.monotonic(), memory, scratch, psutil.cpu_percent() * os.cpu_count() / 100)
            )
