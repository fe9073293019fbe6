"""`run`, and a command for each stage that writes tables."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from serendip.cli.failures import describe
from serendip.cli.options import LogFormat, Shared, Sources, with_options
from serendip.cli.terminal import progress, say
from serendip.stages.events import Event
from serendip.stages.registry import STAGES, Stage

if TYPE_CHECKING:
    from serendip.stages.runner import Run

app = Typer()

Force = Annotated[bool, Option("--force", help="Also run the stages that are up to date.")]


@contextmanager
def started(shared: Shared, sources: Sources) -> Iterator["Run"]:
    from serendip.stages.starting import new_run

    with progress(shared.log_format == LogFormat.json) as listener:
        this = new_run(shared.location, shared.schema, shared.settings, sources.inputs(), sources.append)
        this = replace(this, listener=listener, run_id=shared.run_id or this.run_id)
        try:
            yield this
        except Exception as error:
            listener(Event("failed", this.run_id, this.current, describe(error) or repr(error)))
            raise


def conclude(shared: Shared, sentence: str) -> None:
    if shared.log_format == LogFormat.text:
        say(sentence)


@app.command(rich_help_panel="Pipeline")
@with_options
def run(
    sources: Sources,
    shared: Shared,
    skip: Annotated[str, Option(metavar="STAGE,...", help="Stages to leave out.", show_default=False)] = "",
    force: Force = False,
    tune: Annotated[bool, Option("--tune", help="Also run `tune`, for the report's curves.")] = False,
) -> None:
    """Run every stage that is not up to date."""
    from serendip.stages.starting import stages_without

    stages = stages_without(skip.replace(",", " ").split(), tune)
    with started(shared, sources) as this:
        this.pipeline(stages, force=force)
    conclude(shared, f"The tables are in {this.warehouse.location}.")


def _add_command(stage: Stage) -> None:
    def ingesting(sources: Sources, shared: Shared) -> None:
        with started(shared, sources) as this:
            this.stage(stage)

    def deriving(shared: Shared) -> None:
        ingesting(Sources(), shared)

    command = with_options(ingesting if stage.ingests else deriving)
    app.command(stage.name, help=stage.summary, rich_help_panel="Pipeline")(command)


for _stage in STAGES.values():
    if _stage.writes:
        _add_command(_stage)
