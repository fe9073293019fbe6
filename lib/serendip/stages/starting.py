"""Starts a run from what a user gives: a place, inputs and settings."""

import os
from collections.abc import Collection
from dataclasses import replace
from glob import glob
from pathlib import Path

from serendip.config import Inputs, Settings
from serendip.errors import SettingsError
from serendip.stages.registry import STAGES, Stage
from serendip.stages.runner import Run
from serendip.warehouse.base import Warehouse
from serendip.warehouse.opening import open_warehouse
from serendip.wording import suggestion

# About a million check-ins, compressed.
_SMALL_BYTES = 30_000_000


def run(
    checkins: str | os.PathLike[str] | Inputs,
    warehouse: str | os.PathLike[str] | None = None,
    *,
    schema: str | None = None,
    settings: Settings | None = None,
    skip: Collection[str] = (),
    force: bool = False,
    append: bool = False,
) -> Warehouse:
    """Every stage that is not up to date or in `skip`, as `serendip run` does. Returns the warehouse."""
    inputs = checkins if isinstance(checkins, Inputs) else Inputs(str(checkins))
    stages = stages_without(skip)
    this = replace(new_run(warehouse, schema, settings or Settings(), inputs), append=append)
    this.pipeline(stages, force=force)
    return this.warehouse


def stages_without(skip: Collection[str]) -> list[Stage]:
    for name in skip:
        if name not in STAGES:
            raise SettingsError(f"There is no stage '{name}' to skip. {suggestion(name, STAGES)}")
    return [stage for name, stage in STAGES.items() if name not in skip]


def new_run(
    location: str | os.PathLike[str] | None, schema: str | None, settings: Settings, inputs: Inputs
) -> Run:
    given = list(inputs.given().values())
    small = settings.engine == "kernel" and _is_small([*given, f"{location}/checkins"] if location else given)
    warehouse = open_warehouse(location, schema=schema, settings=settings, small=small)
    return Run(warehouse, settings, inputs)


def _is_small(paths: list[str]) -> bool:
    """Whether these are local files or folders, and little enough for start-up to outweigh the work."""
    if any(":/" in path for path in paths):
        return False
    matches = [Path(match) for path in paths for match in glob(path)]  # noqa: PTH207
    files = (file for match in matches for file in (match, *match.rglob("*")) if file.is_file())
    return bool(matches) and sum(file.stat().st_size for file in files) < _SMALL_BYTES
