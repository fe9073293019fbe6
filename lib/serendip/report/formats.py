"""A table as CSV and as LaTeX, and a figure as a chart that stands alone."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa

from serendip.lookup.exporting import defused
from serendip.report.parts import Figure, Spec, Table

_PAGE_ROWS = 40
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    # After the end of a row, LaTeX would take these two for its options.
    | {"[": "{[}", "*": "{*}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"α": r"$\alpha$", "−": "$-$", "–": "--"}
)


def as_csv(table: Table) -> str:
    """Numbers keep all their digits."""
    cells = [
        [row[index] for row in table.rows] if column.format else _inert([row[index] for row in table.rows])
        for index, column in enumerate(table.columns)
    ]
    text = io.StringIO()
    csv.writer(text).writerows([_inert([one.title for one in table.columns]), *zip(*cells, strict=True)])
    return text.getvalue()


def as_latex(table: Table) -> str:
    """Needs the packages booktabs and, for a table longer than a page, longtable."""
    environment = "longtable" if len(table.rows) > _PAGE_ROWS else "tabular"
    alignment = "".join("r" if column.format else "l" for column in table.columns)
    lines = [f"\\begin{{{environment}}}{{{alignment}}}", r"\toprule"]
    lines += [_latex_row(_escaped(column.title) for column in table.columns), r"\midrule"]
    lines += [
        _latex_row(
            f"\\textbf{{{_escaped(text)}}}" if "strong" in kind else _escaped(text) for text, kind in row
        )
        for row in table.printed()
    ]
    return "\n".join([*lines, r"\bottomrule", f"\\end{{{environment}}}", ""])


def as_chart(figure: Figure) -> Spec:
    return _drawable(figure.spec | {"title": {"text": figure.title}, "background": "white", "padding": 12})


def _drawable(node: Any) -> Any:
    """Without the characters that SVG cannot hold, on which vl-convert aborts the process."""
    if isinstance(node, dict):
        return {key: _drawable(value) for key, value in node.items()}
    if isinstance(node, list):
        return list(map(_drawable, node))
    return _NOT_XML.sub(" ", node) if isinstance(node, str) else node


def _inert(texts: Sequence[str | None]) -> list[str | None]:
    return defused(pa.chunked_array([texts], pa.string())).to_pylist()


def _escaped(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f]", " ", text).translate(_LATEX)


def _latex_row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"
