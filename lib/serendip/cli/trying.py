"""The commands for a first look: `demo`, `synth` and `doctor`."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option, Typer

from serendip.cli.lookups import show_explanations
from serendip.cli.options import Shared, Sources, with_options
from serendip.cli.pipeline import started
from serendip.cli.terminal import say, show_table
from serendip.errors import SerendipError, WarehouseError
from serendip.stages.registry import DEMO_MARK, STAGES

if TYPE_CHECKING:
    from serendip.warehouse.base import Warehouse

app = Typer()

Seed = Annotated[int, Option(min=0, help="The same seed gives the same data.")]

_DEMO_WAREHOUSE = "serendip-demo"
_HEADLINE = ["precision", "recall", "f_measure", "serendipity", "coverage", "ild_geo", "div_cat"]


@app.command(rich_help_panel="First steps")
@with_options
def demo(shared: Shared, seed: Seed = 0) -> None:
    """Run the whole pipeline on a synthetic city, into ./serendip-demo."""
    from serendip.lookup.explaining import explain
    from serendip.report.person import sample_user
    from serendip.sources.places import ONE_REGION
    from serendip.synthetic import write_city

    shared = replace(shared, warehouse=shared.warehouse or (None if shared.schema else _DEMO_WAREHOUSE))
    shared = replace(shared, set=["report.sample_user=true", *(shared.set or ())])
    say("Running Serendip on a synthetic city.", "bold")
    with (
        TemporaryDirectory() as folder,
        started(shared, Sources(write_city(Path(folder), seed=seed).checkins)) as this,
    ):
        refuse_real_data(this.warehouse, "checkins", "documents")
        this.run_id += DEMO_MARK
        this.pipeline(list(STAGES.values()))
    user = sample_user(this.warehouse, ONE_REGION) or "u1"
    say()
    show_explanations(user, [one._replace(entries=one.entries[:5]) for one in explain(this.warehouse, user)])
    say()
    _show_metrics(this.warehouse, max(shared.settings.evaluate.cutoffs))
    say(
        f"\nThe tables are in {this.warehouse.location}. "
        f"For the whole list: serendip explain --user {user} {shared.where}"
    )
    point_to_report(this.warehouse, shared)


@app.command(rich_help_panel="First steps")
@with_options
def synth(
    shared: Shared,
    output: Annotated[Path, Option(metavar="FOLDER", help="Where to write the files.")] = Path("synthetic"),
    users: Annotated[int, Option(min=1, max=1_000_000, help="The city's number of users.")] = 600,
    scale: Annotated[
        float | None,
        Option(help="Write 415 cities instead, at this share of the global Foursquare set's size."),
    ] = None,
    seed: Seed = 0,
) -> None:
    """Write synthetic check-ins: one city, or the world."""
    from serendip.synthetic import write_city, write_world

    inputs = (
        write_city(output, users=users, seed=seed)
        if scale is None
        else write_world(output, scale=scale, seed=seed)
    )
    options = " ".join(f"--{name} {path}" for name, path in inputs.given().items())
    say(f"Wrote synthetic data to {output}. To use it: serendip run {options}")


@app.command(rich_help_panel="First steps")
@with_options
def doctor(shared: Shared) -> None:
    """Check that Java, Spark, Delta, the vectors and the warehouse work."""
    from serendip.stages.checkup import checks

    for name, check in checks(shared.open(), shared.settings):
        try:
            say(f"ok      {name}: {check()}")
        except SerendipError as error:
            say(f"FAILED  {name}: {error}", "red")
            raise Exit(1) from None


def refuse_real_data(warehouse: "Warehouse", *tables: str) -> None:
    for table in tables:
        state = warehouse.state(table)
        if state and not (state.stamp and state.stamp.run_id.endswith(DEMO_MARK)):
            raise WarehouseError(
                f"{warehouse.place(table)} holds real data, which a demo would replace or show. "
                "Choose another --warehouse."
            )


def point_to_report(warehouse: "Warehouse", shared: Shared) -> None:
    from serendip.warehouse.delivering import report_place

    if place := report_place(warehouse, shared.settings):
        say(f"Open the report: {place}", "bold")


def _show_metrics(warehouse: "Warehouse", n: int) -> None:
    rows = warehouse.fetch("metrics", where={"population": ["all"]}).to_pylist()
    values = {
        (row["model"], row["metric"]): row["value"] for row in rows if row["n"] == n and not row["region"]
    }
    say(f"Top {n}, scored on held-out check-ins (synthetic data)", "bold")
    show_table(
        ["model", *_HEADLINE],
        (
            [model, *(f"{values[model, name]:.3f}" if (model, name) in values else "" for name in _HEADLINE)]
            for model in sorted({model for model, _ in values})
        ),
        numbers=_HEADLINE,
    )
