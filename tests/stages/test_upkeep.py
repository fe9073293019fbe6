import json
import shutil

import pyarrow.parquet as pq
import pytest

from commands import contents, refusal, serendip, table
from serendip import open_warehouse
from serendip.errors import SettingsError
from serendip.stages.forgotten import KEY_VARIABLE, Forgotten

PERSON = "zorbo-7731"


def files_naming(text, warehouse):
    def content(path):
        return (
            str(pq.read_table(path).to_pylist()).encode() if path.suffix == ".parquet" else path.read_bytes()
        )

    return [path for path in warehouse.rglob("*") if path.is_file() and text.encode() in content(path)]


def test_status_shows_tables_counts_and_runs(finished):
    status = json.loads(serendip("status", "--warehouse", finished / "out", "--log-format", "json"))
    assert {row["condition"] for row in status["tables"]} == {"current"}
    assert {row["table"]: row["rows"] for row in status["tables"]}["pois"] == len(
        table(finished / "out", "pois")
    )
    assert "rows_read 1,023" in serendip("status", "--warehouse", finished / "out")


def test_rollback_restores_an_earlier_run_and_can_be_undone(out):
    first = contents(out)
    serendip("recommend", "--warehouse", out, "--set", "top_n=2", "--run-id", "second")
    second = contents(out)
    assert "run first" in serendip("rollback", "--warehouse", out, "--to", "first")
    assert contents(out) == first != second
    assert serendip("run", "--warehouse", out).count("Up to date") == 6
    assert "Did you mean 'second'?" in refusal("rollback", "--warehouse", out, "--to", "secnd")
    serendip("rollback", "--warehouse", out, "--to", "second")
    assert contents(out) == second
    open_warehouse(out).purge(["recommendations"])
    assert "has been vacuumed" in refusal("rollback", "--warehouse", out, "--to", "first")


def test_a_forgotten_user_is_in_no_file_and_stays_out(finished, out):
    serendip("incidence", "--warehouse", out)
    serendip("report", "--user", PERSON, "--warehouse", out)
    (out / "checkins/part-left-by-a-killed-run.parquet").write_bytes(
        files_naming(PERSON, out / "checkins")[0].read_bytes()
    )
    shutil.rmtree(out / "split/_delta_log")
    (out / "split/_delta_log").mkdir()
    others = [row for row in contents(out, ["checkins"])["checkins"] if row[1] != PERSON]
    assert len({path.parent.name for path in files_naming(PERSON, out)}) == 9

    serendip("forget", "--user", PERSON, "--warehouse", out)
    assert files_naming(PERSON, out) == files_naming("zorbos-den", out) == []
    assert "was forgotten after it" in refusal("rollback", "--warehouse", out, "--to", "first")
    serendip("run", "--warehouse", out)
    patched = contents(out)
    assert patched["checkins"] == others

    serendip("run", "--checkins", finished / "checkins.csv", "--warehouse", out)
    assert files_naming(PERSON, out) == []
    assert contents(out) == patched


def test_a_key_from_the_environment_is_not_stored_and_must_not_change(tmp_path, monkeypatch):
    warehouse = open_warehouse(tmp_path)
    monkeypatch.setenv(KEY_VARIABLE, "open sesame")
    Forgotten.load(warehouse).add(warehouse, PERSON)
    assert len(Forgotten.load(warehouse).hashes) == 1
    assert files_naming("sesame", tmp_path) == []
    monkeypatch.delenv(KEY_VARIABLE)
    with pytest.raises(SettingsError, match="under another key"):
        Forgotten.load(warehouse)
