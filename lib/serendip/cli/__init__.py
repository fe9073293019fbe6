"""The command line. Commands import what they need when they run, so that `--help` is instant."""

import os
import sys
from collections.abc import Sequence

import typer

from serendip import __version__
from serendip.cli import lookups, pipeline, sylar, trying, upkeep
from serendip.cli.failures import describe
from serendip.cli.terminal import complain

app = typer.Typer(
    help="Recommends places that people will like and would not have found themselves.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (pipeline, lookups, upkeep, trying):
    app.add_typer(commands.app)
app.add_typer(sylar.app, name="sylar", rich_help_panel="Pipeline")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"serendip {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(False, "--version", callback=_show_version, help="Show the version."),
) -> None:
    pass


def main(arguments: Sequence[str] | None = None) -> None:
    """Returns on success and raises `SystemExit` on failure, as a Databricks task must."""
    try:
        app(arguments, prog_name="serendip")
    except SystemExit as exit:
        if exit.code:
            raise
    except Exception as error:
        message = describe(error)
        if message is None or os.environ.get("SERENDIP_DEBUG"):
            raise
        complain(message)
        sys.exit(1)
