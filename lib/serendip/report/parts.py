"""What a report is made of. The page and the exported files show the same parts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

Spec = dict[str, Any]


class Figure(NamedTuple):
    """`name` is the stem of its files. `spec` is Vega-Lite."""

    name: str
    title: str
    caption: str
    spec: Spec


class Column(NamedTuple):
    """A column without a `format` holds text."""

    title: str
    format: str = ""
    meaning: str = ""


class Table(NamedTuple):
    """`name` is the stem of its files. `strong` holds the row and column of each cell to stress."""

    name: str
    title: str
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]
    strong: frozenset[tuple[int, int]] = frozenset()
    folded: bool = False

    def printed(self) -> Iterator[list[tuple[str, str]]]:
        """Each cell's text and kind: `text`, `n` for a number, or `n strong`."""
        for number, row in enumerate(self.rows):
            yield [
                (
                    "–" if value is None else format(value, column.format),
                    "n strong" if (number, index) in self.strong else "n" if column.format else "text",
                )
                for index, (column, value) in enumerate(zip(self.columns, row, strict=True))
            ]


class Panel(NamedTuple):
    """Figures, and perhaps a table, that are read together. `legend` gives each series' colour."""

    title: str
    text: str
    figures: Sequence[Figure]
    legend: Mapping[str, str] = {}
    folded: bool = False
    table: Table | None = None


class Section(NamedTuple):
    """Backticks in `text` mark commands, so it must hold no text from the data."""

    name: str
    title: str
    text: str
    tables: Sequence[Table] = ()
    panels: Sequence[Panel] = ()
