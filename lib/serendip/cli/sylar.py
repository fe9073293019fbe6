"""`serendip sylar`: news and music for a place."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from serendip.cli.content_options import inputs_of, with_content
from serendip.cli.options import Shared, Sources, with_options
from serendip.cli.pipeline import Force, conclude, started
from serendip.cli.terminal import say
from serendip.cli.trying import Seed, point_to_report, refuse_real_data
from serendip.stages.content import CONTENT_STAGES
from serendip.stages.registry import DEMO_MARK, Stage, ancestors

app = Typer(help="News and music for a place.", no_args_is_help=True)

Content = inputs_of(CONTENT_STAGES.values())

_DEMO_WAREHOUSE = "sylar-demo"


@app.command(rich_help_panel="The whole job")
@with_options
def run(
    content: Content,  # type: ignore[valid-type]
    shared: Shared,
    only: Annotated[
        str | None, Option(metavar="STAGE", help="This stage alone, if it has its input.")
    ] = None,
    force: Force = False,
) -> None:
    """From articles, tracks and listeners to playlists: every stage that is not up to date."""
    from serendip.stages.content_runs import run_all

    with started(with_content(shared, vars(content)), Sources()) as this:
        run_all(this, only=only, force=force)
    conclude(shared, f"The tables are in {this.warehouse.location}. {_on_export(shared, 'ID')}")


@app.command(rich_help_panel="The whole job")
@with_options
def demo(shared: Shared, seed: Seed = 0) -> None:
    """Make playlists from synthetic articles and music, into ./sylar-demo."""
    from serendip.config.input import URI
    from serendip.lookup.playlists import playlists_of
    from serendip.stages.content_runs import run_all
    from serendip.synthetic.content import TRAVELLER, write_content

    shared = replace(shared, warehouse=shared.warehouse or (None if shared.schema else _DEMO_WAREHOUSE))
    refuse_real_data(shared.open(), "documents", "tracks", "history", "profiles", "feed", "checkins")
    # The playlists point to the audio files, so those must stay.
    home = shared.warehouse if shared.warehouse and not URI.match(shared.warehouse) else _DEMO_WAREHOUSE
    say("Running SyLAR on synthetic articles and music.", "bold")
    given = write_content(Path(home, f"synthetic-{seed}").expanduser(), seed=seed)
    shared = replace(shared, set=["report.sample_user=true", "identity.radius_km=60", *(shared.set or ())])
    with started(with_content(shared, given), Sources()) as this:
        this.run_id += DEMO_MARK
        run_all(this)
    say(f"\nThe playlist of {TRAVELLER} (synthetic data)", "bold")
    for entry in playlists_of(this.warehouse, TRAVELLER)[0]["entries"]:
        say(f"{entry['rank']:>3}. {entry['title']}, with {entry['track_title']}")
        say(f"     {entry['reason']}", "dim")
    say(f"\n{_on_export(shared, TRAVELLER)}")
    point_to_report(this.warehouse, shared)


def _on_export(shared: Shared, user: str) -> str:
    return f"For a player: serendip export --table playlists --user {user} --output list.m3u {shared.where}"


def _add_command(stage: Stage) -> None:
    Own = inputs_of([*ancestors(stage), stage])

    def command(content: Own, shared: Shared) -> None:  # type: ignore[valid-type]
        from serendip.stages.content_runs import run_up_to

        with started(with_content(shared, vars(content)), Sources()) as this:
            run_up_to(this, stage)
        conclude(shared, f"The tables are in {this.warehouse.location}.")

    app.command(stage.short_name, help=stage.summary, rich_help_panel="Stages")(with_options(command))


for _stage in CONTENT_STAGES.values():
    if _stage.writes:
        _add_command(_stage)
