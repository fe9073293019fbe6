"""What the runner needs to know of a stage."""

from typing import NamedTuple


class Stage(NamedTuple):
    """The result depends on `settings`, and on what is in the `files` that other settings name.

    It needs the tables that it `reads`, and `uses` others if they are there. `run` leaves out an `optional`
    stage that the data cannot serve, and one `on_request` unless asked. It `follows` the stages whose results
    it only shows. It cannot run without the inputs that it `needs`. One that is `always` run reads files that
    no setting names. Its `module` has its `run`.
    """

    name: str
    summary: str
    reads: tuple[str, ...]
    writes: tuple[str, ...]
    settings: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    always: bool = False
    optional: bool = False
    on_request: bool = False
    follows: tuple[str, ...] = ()
    module: str | None = None

    @property
    def short_name(self) -> str:
        return self.name.removeprefix("sylar ")

    @property
    def ingests(self) -> bool:
        return "checkins" in self.writes
