"""Prints. Text from the data is never read as markup or as a terminal's control codes."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime

from rich.console import Console
from rich.table import Table
from rich.text import Text

from serendip.stages.events import Event, Listener

console = Console(markup=False, highlight=False, emoji=False)


def plain(text: str, style: str = "") -> Text:
    return Text(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text), style)


def say(text: str = "", style: str = "") -> None:
    console.print(plain(text, style), soft_wrap=True)


def complain(message: str) -> None:
    Console(stderr=True).print(Text("Error: ", "bold red") + plain(message), soft_wrap=True)


def show_table(headers: Sequence[str], rows: Iterable[Sequence[object]], numbers: Sequence[str] = ()) -> None:
    """`numbers` are the headers of the columns that align to the right."""
    table = Table(box=None, header_style="bold", pad_edge=False, width=None)
    for header in headers:
        table.add_column(plain(header), justify="right" if header in numbers else "left", overflow="fold")
    for row in rows:
        table.add_row(*(plain(str(cell)) for cell in row))
    # A file or a pipe has no width to fit.
    (console if console.is_terminal else Console(width=200)).print(table)


@contextmanager
def progress(as_json: bool) -> Iterator[Listener]:
    """A listener that shows each stage as it runs."""
    if as_json:
        yield _print_json
        return
    with console.status("Starting") as status:

        def listener(event: Event) -> None:
            if event.kind == "started":
                status.update(event.stage)
            elif event.kind != "failed":
                say(_line(event), "" if event.kind == "finished" else "dim")

        yield listener


def _line(event: Event) -> str:
    if event.kind == "finished":
        rows = ", ".join(f"{table} {count:,}" for table, count in (event.rows or {}).items())
        return f"{event.stage:<14} {event.seconds:6.1f} s  {rows}"
    return f"{event.stage if event.kind == 'skipped' else '':<25}{event.message}"


def _print_json(event: Event) -> None:
    fields = {key: value for key, value in event._asdict().items() if value not in (None, "")}
    print(json.dumps({"time": datetime.now(UTC).isoformat(timespec="milliseconds"), **fields}), flush=True)
