"""The commands that read a finished warehouse."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from serendip.cli.options import Shared, with_options
from serendip.cli.terminal import say, show_table
from serendip.stages.registry import STAGES
from serendip.wording import counted

if TYPE_CHECKING:
    from serendip.lookup.explaining import Explanation

app = Typer()

_KEY = (
    "Neighbours share several places with the user. A place is unexpected if its visitors seldom go to the "
    "user's places (NPMI below 0, down to -1), and novel if its category is unlike theirs (0.5 to 1)."
)


@app.command(rich_help_panel="Results")
@with_options
def explain(user: Annotated[str, Option(metavar="ID", help="The user's id.")], shared: Shared) -> None:
    """Show a user's list, with the reason for each place."""
    from serendip.lookup import explaining

    show_explanations(user, explaining.explain(shared.open(), user, shared.settings))


def show_explanations(user: str, explanations: Iterable["Explanation"]) -> None:
    for region, model, entries, remarks in explanations:
        say(f"User {user} in region {region}: {counted(len(entries), 'place')} from {model}", "bold")
        for rank, place, reason in entries:
            say(f"{rank:>3}. {place.title}")
            say(f"     {reason}", "dim")
        for remark in remarks:
            say(remark)
        say()
    say(_KEY, "dim")


@app.command(rich_help_panel="Results")
@with_options
def related(poi: Annotated[str, Option(metavar="ID", help="The POI's id.")], shared: Shared) -> None:
    """Show the places that are visited together with a POI."""
    from serendip.lookup import relating

    found = relating.related(shared.open(), poi, shared.settings)
    if not found:
        say(f"The privacy guards hide POI {poi}: it has too few visitors, or an excluded category.")
    for place, others in found.items():
        say(f"Visited together with {place.title} in region {place.region}", "bold")
        if others:
            rows = (
                (other.place.title, other.covisitors, f"{other.npmi:.2f}", other.place.poi_id)
                for other in others
            )
            show_table(["Place", "Co-visitors", "NPMI", "Id"], rows, numbers=["Co-visitors", "NPMI"])
        else:
            say("No other place shares enough visitors with it to be shown (privacy.min_visitors).")


@app.command(rich_help_panel="Results", help=STAGES["report"].summary)
@with_options
def report(
    shared: Shared,
    user: Annotated[
        str | None, Option(metavar="ID", help="Add a map of this user's places and list, or playlist.")
    ] = None,
    output: Annotated[
        str | None, Option(metavar="FILE", help="In place of report.html in the warehouse.")
    ] = None,
    export: Annotated[str | None, Option(metavar="FOLDER", help="Also write each figure and table.")] = None,
) -> None:
    from serendip.report import export_report
    from serendip.report.publishing import publish_report

    warehouse, settings = shared.open(), shared.settings
    if output:
        settings = settings.model_copy(
            update={"report": settings.report.model_copy(update={"output": output})}
        )
    say(f"The report is {publish_report(warehouse, settings, user)[0]}")
    if export:
        say(f"Wrote {counted(len(export_report(warehouse, settings, export, user)), 'file')} to {export}.")


@app.command(rich_help_panel="Results")
@with_options
def export(
    table: Annotated[str, Option(metavar="NAME", help="The table, such as recommendations.")],
    output: Annotated[
        str,
        Option(
            metavar="FILE", help="A .csv, .tsv, .jsonl, .parquet or .xlsx file; playlists also .m3u or .json."
        ),
    ],
    shared: Shared,
    user: Annotated[str | None, Option(metavar="ID", help="Only this user's rows.")] = None,
) -> None:
    """Write a table to one file."""
    from serendip.lookup import exporting

    say(f"Wrote {counted(exporting.export(shared.open(), table, output, user), 'row')} to {output}.")
