import csv
import io
from xml.etree import ElementTree

import pytest

from report.filled import HOSTILE, evaluation, fill, town
from serendip.config import Settings
from serendip.errors import InputError
from serendip.report import export_report
from serendip.report.formats import as_csv, as_latex
from serendip.report.parts import Column, Table


def table_of(rows, **more):
    return Table("t", "Title", "", [Column("=Name"), Column("α", ".2f")], rows, **more)


def test_csv_keeps_every_digit_and_runs_no_formula():
    text = as_csv(table_of([["=1+1", -0.12345], ['a,"b"\nc', None], ["@x", 1.0]]))
    assert list(csv.reader(io.StringIO(text))) == [
        ["'=Name", "α"],
        ["'=1+1", "-0.12345"],
        ['a,"b"\nc', ""],
        ["'@x", "1.0"],
    ]


def test_latex_runs_no_command():
    text = as_latex(table_of([["\\input{x}", 0.5], ["[a]_&%$#\n^^5c~", None]], strong=frozenset({(0, 1)})))
    assert text.splitlines() == [
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"=Name & $\alpha$ \\",
        r"\midrule",
        r"\textbackslash{}input\{x\} & \textbf{0.50} \\",
        r"{[}a]\_\&\%\$\# \textasciicircum{}\textasciicircum{}5c\textasciitilde{} & -- \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_a_long_latex_table_breaks_across_pages():
    assert as_latex(table_of([["a", 1.0]] * 415)).startswith(r"\begin{longtable}")


def test_every_figure_and_table_is_exported(tmp_path):
    tables = town() | evaluation({"discovery_v2": 0.02, f"{HOSTILE}\x01": 0.03})
    tables["metrics"] = [row for row in tables["metrics"] if row[4] in ("f_measure", "serendipity")]
    folder = tmp_path / "new" / "figures"
    written = export_report(fill(tmp_path / "out", tables), Settings(), folder, user="ann")

    figures = ["trade-off", "f_measure-all", "serendipity-all", "map-1"]
    figures += ["difference-f_measure-all", "difference-serendipity-all"]
    assert set(written) == set(folder.iterdir())
    assert {path.name for path in written} == {
        *(f"{name}.{suffix}" for name in figures for suffix in ("svg", "png")),
        *(
            f"{name}.{suffix}"
            for name in ("data", "models", "intervals", "comparisons", "list-1")
            for suffix in ("csv", "tex")
        ),
    }
    assert all((folder / f"{name}.png").read_bytes().startswith(b"\x89PNG") for name in figures)
    texts = list(ElementTree.parse(folder / "f_measure-all.svg").getroot().itertext())
    assert {"F-measure", "discovery_v2"} <= set(texts)
    assert any(text.startswith("</script><img") for text in texts)
    with (folder / "models.csv").open(encoding="utf-8", newline="") as file:
        assert [(row["Model"], row["F-measure"]) for row in csv.DictReader(file)] == [
            (f"{HOSTILE}\x01", "0.03"),
            ("discovery_v2", "0.02"),
        ]


def test_a_folder_that_cannot_be_made_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot write to"):
        export_report(fill(tmp_path / "out", town()), Settings(), tmp_path / "file")
