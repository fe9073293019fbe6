"""Writes each of the report's figures and tables to files of its own."""

import os
from pathlib import Path

import vl_convert

from serendip.config import Settings
from serendip.errors import InputError
from serendip.report.contents import build_report
from serendip.report.formats import as_chart, as_csv, as_latex
from serendip.warehouse.base import Warehouse

_PNG_SCALE = 3


def export_report(
    warehouse: Warehouse, settings: Settings, folder: str | os.PathLike[str], user: str | None = None
) -> list[Path]:
    """Writes every figure as SVG and PNG and every table as CSV and LaTeX, and returns the files."""
    report, contents = build_report(warehouse, settings, user), {}
    for figure in report.figures:
        svg = vl_convert.vegalite_to_svg(as_chart(figure), allowed_base_urls=[])
        contents[f"{figure.name}.svg"] = svg.encode()
        contents[f"{figure.name}.png"] = vl_convert.svg_to_png(svg, scale=_PNG_SCALE)
    for table in report.tables:
        contents[f"{table.name}.csv"] = as_csv(table).encode()
        contents[f"{table.name}.tex"] = as_latex(table).encode()
    target = Path(folder).expanduser()
    try:
        target.mkdir(parents=True, exist_ok=True)
        for name, content in contents.items():
            (target / name).write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}. Choose another folder.") from None
    return [target / name for name in contents]
