import os
import subprocess
import sys
from pathlib import Path

import pytest

from commands import files_in, refusal, serendip
from serendip.cli.terminal import plain
from serendip.stages.registry import STAGES


def test_demo_ends_with_a_list_the_metrics_and_where_the_tables_are(spark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    output = serendip("demo", model=None)
    for part in (
        "synthetic city",
        "unexpected (NPMI",
        "f_measure",
        "Open the report: serendip-demo/report.html",
    ):
        assert part in output
    assert "Synthetic data" in (tmp_path / "serendip-demo/report.html").read_text()


def test_demo_never_replaces_real_checkins(out):
    before = files_in(out)
    assert "which a demo would replace" in refusal("demo", "--warehouse", out)
    assert files_in(out) == before


def test_synth_says_how_to_use_its_files(tmp_path):
    assert f"--cities {tmp_path}" in serendip("synth", "--scale", "0.001", "--output", tmp_path)


def test_doctor_passes_here(out):
    output = serendip("doctor", "--warehouse", out)
    assert output.count("ok  ") == 6


@pytest.mark.parametrize(
    ("environment", "option", "message"),
    [
        ({"JAVA_HOME": "/nowhere"}, "alpha=3", "Spark needs Java 17 or later"),
        ({}, "spark.jars=nowhere.jar", "spark.jars lacks"),
        ({"JAVA_HOME": "/nowhere"}, "alpah=3", "Did you mean 'alpha'?"),
    ],
)
def test_what_stops_spark_from_starting_is_one_sentence(finished, tmp_path, environment, option, message):
    command = [
        sys.executable,
        "-m",
        "serendip",
        "run",
        "--checkins",
        finished / "checkins.csv",
        "--set",
        option,
    ]
    result = subprocess.run(
        command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True
    )
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert message in line


def test_every_stage_has_a_job():
    assert {path.stem for path in (Path(__file__).parents[2] / "jobs").glob("*.py")} >= {"run", *STAGES}


def test_names_cannot_drive_the_terminal():
    assert plain("[red]a\x1b[2J").plain == "[red]a\ufffd[2J"
