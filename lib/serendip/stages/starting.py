"""Starts a run from what a user gives: a place, inputs and settings."""

import os
from collections.abc import Collection
from glob import glob
from math import inf
from pathlib import Path

from serendip.config import Inputs, Settings
from serendip.config.input import URI
from serendip.errors import SettingsError
from serendip.stages.registry import NIGHTLY, STAGES, Stage
from serendip.stages.runner import Run
from serendip.warehouse.base import Warehouse
from serendip.warehouse.opening import open_warehouse
from serendip.wording import suggestion

# About a million check-ins, compressed. Below that, start-up outweighs the work.
_SMALL_BYTES = 30_000_000
_SHARE_REDONE = 0.1


def run(
    checkins: str | os.PathLike[str] | Inputs,
    warehouse: str | os.PathLike[str] | None = None,
    *,
    schema: str | None = None,
    settings: Settings | None = None,
    skip: Collection[str] = (),
    force: bool = False,
    append: bool = False,
    tune: bool = False,
) -> Warehouse:
    """Every stage that is not up to date or in `skip`, as `serendip run` does. Returns the warehouse."""
    inputs = checkins if isinstance(checkins, Inputs) else Inputs(str(checkins))
    stages = stages_without(skip, tune)
    this = new_run(warehouse, schema, settings or Settings(), inputs, append)
    this.pipeline(stages, force=force)
    return this.warehouse


def stages_without(skip: Collection[str], tune: bool = False) -> list[Stage]:
    for name in skip:
        if name not in STAGES:
            raise SettingsError(f"There is no stage '{name}' to skip. {suggestion(name, STAGES)}")
    return [stage for name, stage in (STAGES if tune else NIGHTLY).items() if name not in skip]


def new_run(
    location: str | os.PathLike[str] | None,
    schema: str | None,
    settings: Settings,
    inputs: Inputs,
    append: bool = False,
) -> Run:
    reads_stored = append or not inputs.given()
    stored = (_size(f"{location}/checkins") if location else inf) if reads_stored else 0
    work = sum(map(_size, inputs.given().values())) + stored * (_SHARE_REDONE if append else 1)
    work += sum(map(_size, settings.content.paths)) + (_size(f"{location}/documents") if location else 0)
    small = settings.engine == "kernel" and work < _SMALL_BYTES
    return Run(
        open_warehouse(location, schema=schema, settings=settings, small=small),
        settings,
        inputs,
        append=append,
    )


def _size(path: str) -> float:
    """The bytes of local files, folders or globs. What lies elsewhere may be of any size."""
    matches = [Path(match) for match in glob(str(Path(path).expanduser()), recursive=True)]  # noqa: PTH207
    if URI.match(path) or not (matches or "/" in path):
        return inf
    return sum(
        file.stat().st_size for match in matches for file in (match, *match.rglob("*")) if file.is_file()
    )
