"""What a run tells its listener as it goes."""

import logging
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple


class Event(NamedTuple):
    kind: Literal["started", "note", "finished", "skipped", "failed"]
    run_id: str
    stage: str
    message: str = ""
    seconds: float | None = None
    rows: Mapping[str, int] | None = None


Listener = Callable[[Event], None]


def log_event(event: Event) -> None:
    """The Python API's listener: notes are warnings on the `serendip` logger, and the rest is information."""
    level = logging.WARNING if event.kind == "note" else logging.INFO
    logging.getLogger("serendip").log(level, "%s: %s", event.stage, event.message or event.kind)
