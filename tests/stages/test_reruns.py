import json

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from commands import RESULTS, contents, files_in, refusal, serendip, table, town, write_checkins
from serendip.stages.registry import NIGHTLY
from serendip.warehouse.state import states_in


def events(output):
    return [(event["stage"], event["kind"]) for event in map(json.loads, output.splitlines())]


def test_every_stage_is_recorded_and_every_commit_stamped(finished):
    runs = table(finished / "out", "runs").sort_by("finished_at").to_pylist()
    assert [row["stage"] for row in runs] == list(NIGHTLY)
    counts = dict(runs[0]["row_counts"])
    assert counts["rows_read"] == counts["checkins"] + counts["rows_duplicates"] + counts["rejects"] == 1023
    assert dict(runs[1]["versions_read"]) == {"checkins": 1}
    for name in RESULTS:
        commit, _ = DeltaTable(finished / "out" / name).history()
        assert json.loads(commit["userMetadata"])["run_id"] == "first"
    assert "does not mean NPMI = -1" in DeltaTable(finished / "out/covisits").metadata().description


def test_a_rerun_with_nothing_changed_writes_nothing(finished, out):
    before = files_in(out)
    assert (
        serendip("run", "--checkins", finished / "checkins.csv", "--warehouse", out).count("Up to date") == 8
    )
    assert files_in(out) == before


def test_a_changed_setting_redoes_only_the_stages_that_depend_on_it(out):
    output = serendip(
        "run", "--warehouse", out, "--set", "top_n=3", "--skip", "evaluate", "--log-format", "json"
    )
    assert [stage for stage, kind in events(output) if kind == "finished"] == ["recommend", "report"]
    assert max(table(out, "recommendations")["rank"].to_pylist()) == 3


def test_missing_and_stale_inputs_name_the_stage_to_run(out, tmp_path):
    assert "Run `serendip ingest` first" in refusal("recommend", "--warehouse", tmp_path / "nothing")
    assert not (tmp_path / "nothing").exists()
    DeltaTable(out / "checkins").delete("user_id = 'u1'")
    assert "Run `serendip incidence` first" in refusal("recommend", "--warehouse", out)
    assert "stale" in serendip("status", "--warehouse", out)


def test_a_collapse_in_users_served_leaves_the_old_lists(out):
    before = files_in(out)
    message = refusal("recommend", "--warehouse", out, "--set", "alpha=50", "--set", "fallback=false")
    assert "serve 0 users and the published ones 52" in message
    assert files_in(out) == before


@pytest.mark.parametrize("is_delta", [True, False])
def test_what_serendip_did_not_create_is_never_overwritten(spark, finished, tmp_path, is_delta):
    if is_delta:
        write_deltalake(tmp_path / "metrics", pa.table({"mine": [1]}))
    else:
        (tmp_path / "metrics").mkdir()
        (tmp_path / "metrics/notes.txt").write_text("mine")
    before = files_in(tmp_path)
    assert "did not create it" in refusal(
        "run", "--checkins", finished / "checkins.csv", "--warehouse", tmp_path
    )
    assert files_in(tmp_path) == before


def test_upkeep_from_outside_neither_hides_nor_outdates_a_table(out):
    serendip(
        "ingest",
        "--append",
        "--checkins",
        write_checkins(out.parent / "a.csv", town("Alby", [22])),
        "--warehouse",
        out,
    )
    serendip("incidence", "--warehouse", out)
    DeltaTable(out / "checkins").optimize.compact()
    DeltaTable(out / "checkins").vacuum(0, dry_run=False, enforce_retention_duration=False)
    assert "incidence                Up to date" in serendip(
        "run", "--warehouse", out, "--skip", ",".join(list(NIGHTLY)[2:])
    )
    serendip("incidence", "--warehouse", out)
    (aged,) = states_in([{"version": 9, "operation": "VACUUM END", "timestamp": 0}])
    assert (aged.version, aged.stamp) == (9, None)


def test_ingest_settings_without_checkins_are_not_passed_over(out):
    assert "Give --checkins" in refusal("run", "--warehouse", out, "--set", "filter.regions=Alby")


def test_a_newer_format_is_refused(out):
    DeltaTable(out / "recommendations").alter.set_table_properties(
        {"serendip.formatVersion": "2"}, raise_if_not_exists=False
    )
    assert "Upgrade Serendip" in refusal("explain", "--user", "u1", "--warehouse", out)
    assert "Upgrade Serendip" in refusal("recommend", "--warehouse", out)


def test_without_categories_and_times_the_run_succeeds_and_says_what_it_left_out(spark, tmp_path):
    pairs = "\n".join(",".join(line.split(",")[1:3]) for line in town("x"))
    (tmp_path / "pairs.csv").write_text(f"user,venue\n{pairs}\n")
    where = ("--warehouse", tmp_path / "out", "--set", "as_of=2030-01-01")
    output = serendip(
        "run", "--checkins", tmp_path / "pairs.csv", "--skip", "covisits,neighbourhoods", *where, model=None
    )
    assert "have no times" in output
    assert set(table(tmp_path / "out", "recommendations")["model"].to_pylist()) == {"discovery_plus"}
    assert "have no times" in refusal("evaluate", *where)
    assert "needs the POIs' categories" in refusal("recommend", *where)


def test_as_of_ignores_later_checkins_whether_stored_or_in_the_file(finished, out, tmp_path):
    lines = (finished / "checkins.csv").read_text().splitlines()[1:]
    early = write_checkins(tmp_path / "early.csv", [line for line in lines if line[-20:] < "2024-03-11"])
    skip, as_of = ("--skip", "covisits,neighbourhoods"), ("--set", "as_of=2024-03-10")
    serendip("run", "--checkins", early, "--warehouse", tmp_path / "cut", *skip)
    serendip("run", "--warehouse", out, *skip, *as_of)
    names = ["incidence", "recommendations", "evaluation_lists", "metrics"]
    assert contents(out, names) == contents(tmp_path / "cut", names)
    serendip("ingest", "--checkins", finished / "checkins.csv", "--warehouse", out, *as_of)
    assert contents(out, ["checkins", "pois"]) == contents(tmp_path / "cut", ["checkins", "pois"])


def test_an_as_of_after_every_checkin_changes_nothing(out):
    assert (
        serendip("run", "--warehouse", out, "--set", "as_of=2030-01-01T02:00:00+00:00").count("Up to date")
        == 7
    )


def test_a_file_in_the_reports_place_is_left_alone(out):
    (out / "report.html").write_text("mine")
    assert "not a report by Serendip" in serendip("run", "--warehouse", out)
    assert "not a report by Serendip" in refusal("report", "--warehouse", out)
    assert (out / "report.html").read_text() == "mine"
