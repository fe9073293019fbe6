"""The report as one HTML file that needs no network."""

import hashlib
from base64 import b64encode
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from serendip import __version__
from serendip.config import Settings
from serendip.report.contents import build_report
from serendip.report.formats import as_chart, as_csv, as_latex
from serendip.report.library import chart_library
from serendip.warehouse.base import Warehouse


def render_report(warehouse: Warehouse, settings: Settings, user: str | None = None) -> str:
    """The page. It shows a person only if `user` is given or `report.sample_user` is set."""
    report = build_report(warehouse, settings, user)
    data = files("serendip.report") / "data"
    style, script = ((data / name).read_text("utf-8") for name in ("page.css", "page.js"))
    scripts = [chart_library(), script] if report.figures else [script]
    templates = Environment(
        loader=PackageLoader("serendip.report", "data"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html").render(
        report=report,
        version=__version__,
        policy=_policy(style, scripts),
        style=style,
        scripts=scripts,
        charts={figure.name: as_chart(figure) for figure in report.figures},
        tables={table.name: {"csv": as_csv(table), "tex": as_latex(table)} for table in report.tables},
    )


def _policy(style: str, scripts: list[str]) -> str:
    """The browser may run exactly these scripts and this style sheet, and fetch nothing."""
    return (
        f"default-src 'none'; script-src {' '.join(map(_hash, scripts))}; style-src {_hash(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
