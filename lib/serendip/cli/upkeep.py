"""The commands that look after a warehouse: `status`, `rollback` and `forget`."""

import json
from typing import Annotated

from typer import Option, Typer

from serendip.cli.options import LogFormat, Shared, Sources, with_options
from serendip.cli.pipeline import conclude, started
from serendip.cli.terminal import say, show_table

app = Typer()


@app.command(rich_help_panel="Upkeep")
@with_options
def status(shared: Shared, last: Annotated[int, Option(min=1, help="How many runs to show.")] = 5) -> None:
    """Show the tables, and the latest runs with their counts and timings."""
    from serendip.lookup.status import status

    tables, runs, advice = status(shared.open())
    latest = list(dict.fromkeys(row["run_id"] for row in reversed(runs)))[:last]
    runs = [row for row in runs if row["run_id"] in latest]
    if shared.log_format == LogFormat.json:
        runs = [
            {key: dict(value) if isinstance(value, list) else value for key, value in row.items()}
            for row in runs
        ]
        print(
            json.dumps(
                {"tables": [table._asdict() for table in tables], "runs": runs, "advice": advice}, default=str
            )
        )
        return
    rows = (
        (name, condition, "" if rows is None else f"{rows:,}", run or "")
        for name, condition, rows, run in tables
    )
    show_table(["Table", "State", "Rows", "Run"], rows, numbers=["Rows"])
    say()
    show_table(
        ["Run", "Stage", "Finished (UTC)", "Seconds", "Rows"],
        (
            (
                row["run_id"],
                row["stage"],
                f"{row['finished_at']:%Y-%m-%d %H:%M}",
                f"{row['seconds']:.1f}",
                ", ".join(f"{name} {count:,}" for name, count in row["row_counts"]),
            )
            for row in runs
        ),
        numbers=["Seconds"],
    )
    if advice:
        say(f"\n{advice}")


@app.command(rich_help_panel="Upkeep")
@with_options
def rollback(
    to: Annotated[str, Option(metavar="RUN", help="A run id from `status`.")], shared: Shared
) -> None:
    """Put the tables back as an earlier run left them."""
    from serendip.stages.rolling_back import rollback

    with started(shared, Sources()) as this:
        rollback(this, to)
    conclude(shared, f"The tables are as run {to} left them, the check-ins included.")


@app.command(rich_help_panel="Upkeep")
@with_options
def forget(user: Annotated[str, Option(metavar="ID", help="The user's id.")], shared: Shared) -> None:
    """Remove a person from every table and its history, for good."""
    from serendip.stages.forgetting import forget

    with started(shared, Sources()) as this:
        was_known = forget(this, user)
    found = (
        "The user is erased"
        if was_known
        else "That id has no check-ins or history here. It is erased wherever else it stood"
    )
    conclude(
        shared, f"{found}, and later ingests leave it out. `serendip run` brings the other lists up to date."
    )
