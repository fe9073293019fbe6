"""Learns a delimited file's layout from its first lines. Nothing here needs Spark."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from serendip.errors import InputError
from serendip.sources.columns import Wanted

SEPARATORS = "\t,;| "
_LINES_ABOVE_HEADER = 30

# Java and Python read this pattern alike. A quote opens a value only at the start of a field.
RECORD = r'(?:[^"\r\n]++|(?<![^\t,;| \r\n])"(?:[^"]++|"")*+"(?![^\t,;|\r\n])|")++'

_NUMBER = r"[-+−(]?\d*[.,]?\d+([eE][-+]?\d+)?[-)]?"
_ID = r"(?!-?\d+[.,]\d*[1-9]\d*$).+"
_WORDS = rf"(?!{_NUMBER}$).*"
_SHAPES = {
    "user_id": _ID,
    "poi_id": _ID,
    "timestamp": r".*\d:\d\d.*|\d+[-/.]\w+[-/.]\d+|-?\d{9,}(\.\d+)?",
    "utc_offset_minutes": r"[-+−(]?\d{1,3}([.,]0+)?[-)]?|",
    "count": r"\d{1,7}(\.0+)?",
    "latitude": f"{_NUMBER}|",
    "longitude": f"{_NUMBER}|",
    "similarity": _NUMBER,
    "category": _WORDS,
    "name": _WORDS,
    "country": _WORDS,
}


class Layout(NamedTuple):
    """`columns` pairs each role with its index. `titles` and `header` are lines that hold no data."""

    separator: str
    width: int
    columns: tuple[tuple[str, int], ...]
    header: str | None = None
    titles: tuple[str, ...] = ()
    multiline: bool = False


class _Line(NamedTuple):
    text: str
    fields: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.fields))

    @property
    def width(self) -> int:
        """The number of fields, less the empty ones at the end."""
        return max((index + 1 for index, field in enumerate(self.fields) if field), default=0)


def detect_layout(path: str, head: str, wanted: Wanted) -> Layout:
    """The layout of the file that starts with `head`. Raises `InputError` where it cannot be known."""
    records = [record for record in re.findall(RECORD, head) if record.strip(SEPARATORS + '"\u00a0')]
    readings = {
        separator: [_split(record, separator) for record in records[:200]] for separator in SEPARATORS
    }
    layout = (
        _headed(path, readings, wanted, enough=set(wanted.kind.required))
        or _published(path, readings, wanted)
        or _headed(path, readings, wanted, enough=set())
        or _positional(path, readings, wanted)
    )
    return layout._replace(multiline=any("\n" in record or "\r" in record for record in records))


def _split(record: str, separator: str) -> _Line:
    try:
        fields = next(csv.reader([record], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        fields = record.split(separator)
    return _Line(record, [field.strip() for field in fields])


def _headed(path: str, readings: dict[str, list[_Line]], wanted: Wanted, enough: set[str]) -> Layout | None:
    """Takes as the header the line that names the most columns, provided that it names `enough`."""
    candidates = [
        (len(roles), separator, number)
        for separator, lines in readings.items()
        for number, line in enumerate(lines[:_LINES_ABOVE_HEADER])
        if (roles := wanted.recognised(line.fields)) and roles >= enough
        if _may_be_header(lines, number, separator, len(roles))
    ]
    if not candidates:
        return None
    _, separator, number = max(candidates, key=lambda candidate: candidate[0])
    header = readings[separator][number]
    titles = tuple(line.text for line in readings[separator][:number] if not _is_data(line, header.width))
    columns = wanted.positions(path, header.fields[: header.width])
    return Layout(separator, header.width, tuple(columns.items()), header.text, titles)


def _may_be_header(lines: list[_Line], number: int, separator: str, roles: int) -> bool:
    """Keeps a POI called "Venue", or the words of a title, from passing for a header."""
    line = lines[number]
    if (number or roles == 1) and any(re.fullmatch(_NUMBER, field) for field in line.fields):
        return False
    if separator == " ":
        only_spaces = not any(other in line.text for other in SEPARATORS.strip(" "))
        return only_spaces and 1 < line.width == _usual_width(lines)
    return line.filled > 1


def _is_data(line: _Line, width: int) -> bool:
    return len(line.fields) >= width and line.filled > 2 and any(map(str.isdigit, line.text))


def _usual_width(lines: list[_Line]) -> int:
    widths = Counter(line.width for line in lines)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _published(path: str, readings: dict[str, list[_Line]], wanted: Wanted) -> Layout | None:
    """The layout without a header that at least half of the lines fit."""
    if all(isinstance(wanted.chosen.get(role), int) for role in wanted.kind.required):
        return None
    for separator, lines in readings.items():
        for roles in map(str.split, wanted.kind.layouts):
            fits = [line.filled > 1 and _fits(line, roles) for line in lines]
            rows = [line for line in lines if line.filled > 1]
            if not any(fits) or 2 * sum(fits) < len(rows) or len(roles) < _usual_width(rows):
                continue
            above = lines[: fits.index(True)]
            # Names that are not recognised may stand for other columns than the layout's.
            if any(line.filled >= len(roles) and not any(map(str.isdigit, line.text)) for line in above):
                continue
            titles = tuple(line.text for line in above if line.filled == 1 or line.text.startswith("#"))
            return Layout(separator, len(roles), tuple(wanted.in_layout(path, roles).items()), None, titles)
    return None


def _fits(line: _Line, roles: list[str]) -> bool:
    shapes = (_SHAPES.get(role, ".*") for role in roles)
    return line.width <= len(roles) <= len(line.fields) and all(
        re.fullmatch(shape, field, re.DOTALL) for shape, field in zip(shapes, line.fields, strict=False)
    )


def _positional(path: str, readings: dict[str, list[_Line]], wanted: Wanted) -> Layout:
    """The layout that the user gave as positions."""
    separator = max(
        readings, key=lambda s: (_usual_width(readings[s]) > 1, s != " ", _usual_width(readings[s]))
    )
    lines, kind = readings[separator], wanted.kind
    if all(isinstance(wanted.chosen.get(role), int) for role in kind.required):
        width = max(_usual_width(lines), min(len(line.fields) for line in lines))
        return Layout(separator, width, tuple(wanted.in_layout(path, ["-"] * width).items()))
    remedy = f"Add a header with {', '.join(kind.required)}"
    if kind.settings:
        settings = " and ".join(f"{kind.settings}.{role}" for role in kind.required)
        remedy = f"Set {settings} to a name in its header, or to a position from 1 if it has none"
    raise InputError(
        f"{path} has no column for {' or '.join(kind.required)} that is recognised, "
        f"and is in no known layout of {kind.noun}. It starts with {lines[0].text[:200]!r}. {remedy}."
    )
