"""Single files beside the tables, such as exports and the report, at a path or a URI."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
from pyarrow import fs

from serendip.config import Settings
from serendip.config.input import URI
from serendip.errors import InputError
from serendip.warehouse.base import Warehouse

REPORT_MARK = b'<meta name="generator" content="Serendip'


def deliver(output: str, write: Callable[[Path], object]) -> None:
    """An earlier file of that name stays whole until the new one is."""
    path = Path(output).expanduser()
    try:
        if URI.match(output):
            with TemporaryDirectory() as folder:
                write(Path(folder, path.name))
                store, name = _store(output)
                fs.copy_files(str(Path(folder, path.name)), name, destination_filesystem=store)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=path.parent, prefix=".export-") as folder:
                write(Path(folder, path.name))
                Path(folder, path.name).replace(path)
    except (OSError, pa.ArrowInvalid) as error:
        raise InputError(f"Cannot write {output}: {error}. Choose another place for it.") from None


def contents_of(place: str) -> bytes | None:
    """None where no file can be read."""
    with suppress(OSError, pa.ArrowInvalid):
        store, name = _store(place)
        with store.open_input_file(name) as file:
            return file.readall()
    return None


def report_place(warehouse: Warehouse, settings: Settings) -> str | None:
    return settings.report.output or warehouse.file_place("report.html")


def remove_report(warehouse: Warehouse, settings: Settings) -> None:
    for place in filter(None, {report_place(warehouse, settings), warehouse.file_place("report.html")}):
        if REPORT_MARK in (contents_of(place) or b""):
            store, name = _store(place)
            store.delete_file(name)


def _store(place: str) -> tuple[fs.FileSystem, str]:
    if URI.match(place) and not place.startswith("file:"):
        return fs.FileSystem.from_uri(re.sub("^s3a:", "s3:", place))
    return fs.LocalFileSystem(), str(Path(re.sub("^file:(//)?", "", place)).expanduser().resolve())
