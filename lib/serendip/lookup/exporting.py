"""Writes a table to one file, a piece at a time."""

import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv, parquet

from serendip.errors import InputError
from serendip.lookup.playlists import FORMATS, playlists_of
from serendip.warehouse.base import Warehouse
from serendip.warehouse.delivering import deliver
from serendip.warehouse.tables import TABLES, known_table

Writer = Callable[[Path, pa.Schema, Iterable[pa.Table]], None]

_SHEET_ROWS = 1_048_576
_CELL_LENGTH = 32_767


def export(warehouse: Warehouse, table: str, output: str | os.PathLike[str], user: str | None = None) -> int:
    """Writes `table`, or one `user`'s rows, in the format of `output`'s suffix. Returns how many."""
    path, schema = Path(output).expanduser(), TABLES[known_table(table)].arrow
    suffix, formats = path.suffix.lower(), [*_WRITERS, *(FORMATS if table == "playlists" else ())]
    if suffix not in formats:
        raise InputError(f"Cannot tell the format of {path}. End its name in one of {', '.join(formats)}.")
    if user is not None and "user_id" not in schema.names:
        raise InputError(f"The table {table} has no user_id. Leave out --user.")
    warehouse.written(table)
    if suffix in FORMATS:
        playlists = playlists_of(warehouse, user)
        text = FORMATS[suffix](playlists)
        deliver(str(output), lambda file: file.write_text(text, encoding="utf-8"))
        return sum(len(playlist["entries"]) for playlist in playlists)
    write, sizes = _WRITERS[suffix], []

    def pieces() -> Iterable[pa.Table]:
        for piece in warehouse.scan(table, where=None if user is None else {"user_id": [user]}):
            sizes.append(len(piece))
            yield piece.cast(schema)

    deliver(str(output), lambda file: write(file, schema, pieces()))
    return sum(sizes)


def _write_parquet(path: Path, schema: pa.Schema, pieces: Iterable[pa.Table]) -> None:
    with parquet.ParquetWriter(path, schema) as writer:
        for piece in pieces:
            writer.write_table(piece)


def _write_json_lines(path: Path, schema: pa.Schema, pieces: Iterable[pa.Table]) -> None:
    with path.open("w", encoding="utf-8") as file:
        for piece in filter(len, pieces):
            frame = piece.to_pandas(integer_object_nulls=True, maps_as_pydicts="strict")
            file.write(
                frame.to_json(
                    orient="records",
                    lines=True,
                    force_ascii=False,
                    date_format="iso",
                    date_unit="us",
                    double_precision=15,
                )
            )


def _write_delimited(path: Path, schema: pa.Schema, pieces: Iterable[pa.Table]) -> None:
    options = csv.WriteOptions(
        delimiter="\t" if path.suffix.lower() == ".tsv" else ",", quoting_header="none"
    )
    with csv.CSVWriter(path, _flat(schema.empty_table()).schema, write_options=options) as writer:
        for piece in map(_flat, pieces):
            writer.write_table(pa.table([defused(column) for column in piece.columns], piece.schema))


def _write_workbook(path: Path, schema: pa.Schema, pieces: Iterable[pa.Table]) -> None:
    """Text cells keep `007` and `=1+1` as they are, which no CSV can promise."""
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "remove_timezone": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    with Workbook(path, options) as workbook:
        sheet = workbook.add_worksheet()
        sheet.add_write_handler(str, _write_text)
        sheet.write_row(0, 0, schema.names)
        rows = (row for piece in pieces for row in zip(*_flat(piece).to_pydict().values(), strict=True))
        for number, row in enumerate(rows, start=1):
            if number == _SHEET_ROWS or sheet.write_row(number, 0, row):
                raise InputError(
                    f"{path.name} cannot hold this table: a sheet takes {_SHEET_ROWS:,} rows and a cell "
                    f"{_CELL_LENGTH:,} characters. Export to .csv or .parquet."
                )


def _write_text(sheet: Any, row: int, column: int, text: str, *style: object) -> int:
    return sheet.write_string(row, column, text)


def _flat(table: pa.Table) -> pa.Table:
    """Maps and lists become JSON text."""
    for index, field in enumerate(table.schema):
        if pa.types.is_nested(field.type):
            texts = list(map(json.dumps, table[index].to_pylist(maps_as_pydicts="strict")))
            table = table.set_column(index, field.name, pa.array(texts, pa.string()))
    return table


def defused(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if column.type != pa.string():
        return column
    is_number = pc.match_substring_regex(column, r"^-\d+(\.\d+)?$")
    return pc.if_else(is_number, column, pc.replace_substring_regex(column, r"^(\s*[=+\-@]|[\t\r])", r"'\1"))


_WRITERS: dict[str, Writer] = {
    ".csv": _write_delimited,
    ".tsv": _write_delimited,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
    ".xlsx": _write_workbook,
}
