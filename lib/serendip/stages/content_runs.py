"""Which of SyLAR's stages a command runs, given its inputs and what is stored."""

import os
from collections.abc import Collection, Iterable
from operator import attrgetter

from serendip.config import Inputs, Settings
from serendip.errors import SettingsError
from serendip.stages.content import CONTENT_STAGES
from serendip.stages.events import Event
from serendip.stages.registry import Stage, ancestors, writers_of
from serendip.stages.runner import Run
from serendip.stages.starting import new_run
from serendip.warehouse.base import Warehouse
from serendip.wording import suggestion

_PLAYLISTS = CONTENT_STAGES["sylar playlists"]
# It needs spaCy's model and most of the time, so it is not started for a stage that can do without.
_GEOTAG = CONTENT_STAGES["sylar geotag"]


def run_sylar(
    warehouse: str | os.PathLike[str] | None = None,
    *,
    schema: str | None = None,
    settings: Settings | None = None,
    force: bool = False,
    **inputs: str | os.PathLike[str] | None,
) -> Warehouse:
    """As `serendip sylar run`, with its `inputs`: documents, tracks, listeners and so on."""
    settings = settings or Settings()
    content = settings.content.model_dump() | {name: str(path) for name, path in inputs.items() if path}
    if unknown := sorted(content.keys() - settings.content.model_dump().keys()):
        raise SettingsError(
            f"There is no input '{unknown[0]}'. {suggestion(unknown[0], content.keys() - unknown)}"
        )
    settings = settings.model_copy(update={"content": settings.content.model_validate(content)})
    this = new_run(warehouse, schema, settings, Inputs())
    run_all(this, force=force)
    return this.warehouse


def run_all(run: Run, *, only: str | None = None, force: bool = False) -> None:
    """Every stage that has its input and is not up to date, or `only` one of those."""
    names = [stage.short_name for stage in CONTENT_STAGES.values()]
    if only and only not in names:
        raise SettingsError(f"There is no stage '{only}'. {suggestion(only, names)}")
    for stage in ancestors(_PLAYLISTS, needed=True):
        if not _are_stored(run, stage.writes):
            _require(run, stage)
    _require(run, _PLAYLISTS)
    possible = _possible(run, CONTENT_STAGES.values())
    _refuse_unused_inputs(run, possible)
    stages = [stage for stage in possible if only in (None, stage.short_name)]
    if stages:
        _check_paths(run)
        run.pipeline(stages, force=force)
    else:
        run.listener(Event("skipped", run.run_id, f"sylar {only}", "Left out, for it lacks its input."))


def run_up_to(run: Run, last: Stage) -> None:
    """Runs `last`, after the stages before it that follow from an input that is given."""
    _require(run, last)
    earlier = ancestors(last)
    if _GEOTAG not in ancestors(last, needed=True) and not _are_stored(run, _GEOTAG.writes):
        earlier = [stage for stage in earlier if stage != _GEOTAG]
    fed = [stage for stage in earlier if stage.needs and not _lacking(run, stage)]
    _check_paths(run)
    run.pipeline(_possible(run, (stage for stage in earlier if {stage, *ancestors(stage)} & set(fed))))
    run.stage(last)


def _possible(run: Run, stages: Iterable[Stage]) -> list[Stage]:
    chosen: list[Stage] = []
    for stage in stages:
        awaited = [writer for writer in writers_of(stage.reads) if writer not in chosen]
        if not _lacking(run, stage) and all(_are_stored(run, writer.writes) for writer in awaited):
            chosen.append(stage)
    return chosen


def _lacking(run: Run, stage: Stage) -> list[str]:
    return [name for name in stage.needs if not getattr(run.settings.content, name)]


def _require(run: Run, stage: Stage) -> None:
    if lacking := _lacking(run, stage):
        raise SettingsError(
            f"{stage.name} reads {lacking[0]}. Give --{lacking[0]}, or set content.{lacking[0]}."
        )


def _refuse_unused_inputs(run: Run, chosen: list[Stage]) -> None:
    used = {file for stage in chosen for file in stage.files}
    for stage in CONTENT_STAGES.values():
        for file in stage.files:
            if file not in used and file.startswith("content.") and attrgetter(file)(run.settings):
                lacking = [
                    name for one in (stage, *ancestors(stage, needed=True)) for name in _lacking(run, one)
                ]
                name = file.removeprefix("content.")
                raise SettingsError(f"--{name} is of no use without --{lacking[0]}. Give both, or neither.")


def _are_stored(run: Run, tables: Collection[str]) -> bool:
    return any(map(run.warehouse.state, tables))


def _check_paths(run: Run) -> None:
    """A mistyped path stops the run before its first stage."""
    from serendip.sources.locations import locate

    for path in run.settings.content.paths:
        locate(run.warehouse.spark, path)
