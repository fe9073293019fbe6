import sys

import pytest

from deployment import BIN, PATIENCE, ROOT, call, running, table
from serendip.stages.registry import NIGHTLY

pytestmark = pytest.mark.integration


def test_a_killed_driver_leaves_whole_tables_and_a_rerun_finishes(tmp_path):
    output = call(sys.executable, ROOT / "scripts/kill_drill.py", "--moments", 2, cwd=tmp_path)
    assert "2 of 2 moments passed" in output


def test_two_runs_at_once_leave_the_tables_of_one(small_city, tmp_path):
    warehouse = tmp_path / "warehouse"
    run = [BIN / "serendip", "run", "--checkins", small_city, "--warehouse", warehouse]
    with (
        running(*run, "--set", "alpha=2", "--run-id", "2", cwd=tmp_path) as first,
        running(*run, "--set", "alpha=4", "--run-id", "4", cwd=tmp_path) as second,
    ):
        output = first.communicate(timeout=PATIENCE)[0] + second.communicate(timeout=PATIENCE)[0]
    assert (first.returncode, second.returncode) == (0, 0), output
    assert output.count("Waiting for another run") == 1

    runs = table(warehouse, "runs").sort_values("finished_at")
    earlier, later = runs["run_id"].unique()
    assert list(zip(runs["run_id"], runs["stage"], strict=True)) == [
        *((earlier, name) for name in NIGHTLY),
        *((later, name) for name, stage in NIGHTLY.items() if "alpha" in stage.settings),
        (later, "report"),
    ]
    visits = table(warehouse, "incidence")
    pairs = visits.merge(visits, on="poi_id").query("user_id_x != user_id_y")
    shared = pairs.groupby(["user_id_x", "user_id_y"]).size()
    neighbours = table(warehouse, "neighbourhoods").set_index(["user_id", "neighbour_id"])["shared_pois"]
    assert neighbours.to_dict() == shared[shared >= int(later)].to_dict()
