import csv
import json
import re
import subprocess
import sys

import openpyxl
import pyarrow.parquet as pq
import pytest
from deltalake import write_deltalake

from cities import table_of
from commands import refusal, serendip, table


def test_explain_gives_each_places_evidence_and_names_nobody_else(finished):
    output = serendip("explain", "--user", "u3", "--warehouse", finished / "out")
    rows = [row for row in table(finished / "out", "recommendations").to_pylist() if row["user_id"] == "u3"]
    assert len(re.findall(r"^ *\d+\. p", output, re.MULTILINE)) == len(rows)
    row = next(row for row in rows if row["source"] == "model")
    assert re.search(
        rf"{row['neighbour_visitors']} neighbours? went; \w+ unexpected \(NPMI {row['mean_npmi']:.2f}\)",
        output,
    )
    assert set(re.findall(r"\bu\d+\b|zorbo|newcomer", output)) == {"u3"}


def test_explain_says_why_a_list_is_short(finished):
    where = ("--warehouse", finished / "out")
    assert "has been to 1 place, and a neighbour must share alpha = 3" in serendip(
        "explain", "--user", "newcomer", *where
    )
    assert re.search(
        r"\d+ neighbours went to \d+ other places, of which", serendip("explain", "--user", "u3", *where)
    )
    assert "has no check-ins" in refusal("explain", "--user", "u3' OR '1'='1", *where)


def test_stricter_guards_apply_to_explanations(finished):
    output = serendip(
        "explain",
        "--user",
        "newcomer",
        "--warehouse",
        finished / "out",
        "--set",
        "privacy.exclude_categories=bar",
    )
    assert "(Bar)" not in output
    assert "The privacy guards hide" in output


def test_related_ranks_by_npmi_and_hides_guarded_places(finished):
    where = ("--warehouse", finished / "out")
    output = serendip("related", "--poi", "p3", *where).split("Visited together")[1]
    strengths = [float(value) for value in re.findall(r" (-?\d\.\d\d) ", output)]
    assert len(strengths) > 3
    assert strengths == sorted(strengths, reverse=True)
    assert "Home" not in output
    assert "guards hide POI p2" in serendip("related", "--poi", "p2", *where)
    assert "no POI 'p999'" in refusal("related", "--poi", "p999", *where)


def test_export_keeps_text_as_text(out, tmp_path):
    names = ["=1+1", "+cmd", "@x", "{=A1}", 'a,"b"\nc', "Café"]
    write_deltalake(
        out / "pois", table_of("pois", [("r", "007", name, None, -1.5) for name in names]), mode="overwrite"
    )
    for suffix in ("csv", "jsonl", "parquet", "xlsx"):
        assert "6 rows" in serendip(
            "export", "--table", "pois", "--output", tmp_path / f"a.{suffix}", "--warehouse", out
        )
    with (tmp_path / "a.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows] == ["'=1+1", "'+cmd", "'@x", *names[3:]]
    assert (rows[0]["poi_id"], rows[0]["latitude"]) == ("007", "-1.5")
    assert [
        json.loads(line)["name"] for line in (tmp_path / "a.jsonl").read_text("utf-8").splitlines()
    ] == names
    assert pq.read_table(tmp_path / "a.parquet")["name"].to_pylist() == names
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["C"][1:]] == [(name, "s") for name in names]
    assert sheet["B2"].value == "007"


@pytest.mark.parametrize("suffix", ["tsv", "jsonl", "xlsx"])
def test_runs_can_be_exported_to_a_uri(finished, tmp_path, suffix):
    serendip(
        "export",
        "--table",
        "runs",
        "--output",
        (tmp_path / f"a.{suffix}").as_uri(),
        "--warehouse",
        finished / "out",
    )
    assert (tmp_path / f"a.{suffix}").stat().st_size > 1000


def test_a_bad_export_is_refused(finished, tmp_path):
    where = ("--warehouse", finished / "out")
    assert "Did you mean 'metrics'?" in refusal(
        "export", "--table", "metric", "--output", tmp_path / "a.csv", *where
    )
    assert "End its name in" in refusal(
        "export", "--table", "metrics", "--output", tmp_path / "a.doc", *where
    )


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", {"pyspark", "numpy", "pandas", "pyarrow", "pydantic", "spacy"}),
        ("explain --user u3", {"pyspark", "numba", "spacy"}),
        ("related --poi p3", {"pyspark", "numba", "spacy"}),
        ("export --table pois --output a.csv", {"pyspark", "numba", "spacy"}),
    ],
)
def test_quick_commands_import_nothing_heavy(finished, tmp_path, monkeypatch, command, unwanted):
    monkeypatch.setenv("SERENDIP_WAREHOUSE", str(finished / "out"))
    arguments = [sys.executable, "-X", "importtime", "-m", "serendip", *command.split()]
    log = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    imported = set(re.findall(r"\| +(\w+)$", log, re.MULTILINE))
    assert "typer" in imported
    assert not imported & unwanted
