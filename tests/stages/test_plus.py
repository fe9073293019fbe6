"""The default model through the stages."""

import shutil

import pytest

from commands import contents, serendip, table, town, write_checkins

SKIP = ("--skip", "covisits,neighbourhoods")
LISTS = ["recommendations", "rankers"]


@pytest.fixture(scope="module")
def trained(spark, tmp_path_factory):
    """Two towns, and a local of Alby who has been once to a place in Bree that nobody else knows."""
    folder = tmp_path_factory.mktemp("plus")
    traveller = [line.replace(",u0,", ",rover,") for line in town("Alby", users=1, seed=3)]
    traveller.append("Bree,rover,lodge,Bar,40.2,9.0,2024-03-05T10:00:00Z")
    write_checkins(folder / "checkins.csv", town("Alby", users=60), town("Bree", users=60), traveller)
    serendip("run", "--checkins", folder / "checkins.csv", "--warehouse", folder / "out", *SKIP, model=None)
    return folder / "out"


def test_it_is_the_default_keeps_its_promise_and_serves_a_traveller(trained):
    lists = table(trained, "recommendations").to_pandas()
    own = lists[lists["source"] != "fallback"]
    assert set(lists["model"]) == {"discovery_plus"}
    assert len(own) > 100
    assert own["mean_npmi"].max() < 0
    assert own["novelty"].min() >= 0.5 - 1e-9
    assert own["reason"].notna().all()
    assert set(own.query("source == 'taste'")[["region", "user_id"]].itertuples(index=False)) == {
        ("Bree", "rover")
    }
    reason = own.query("region == 'Bree' and user_id == 'rover'")["reason"].iloc[0]
    assert reason.lower() in " ".join(
        serendip("explain", "--user", "rover", "--warehouse", trained).lower().split()
    )
    assert (
        contents(trained, ["rankers"])["rankers"]
        != contents(trained, ["evaluation_rankers"])["evaluation_rankers"]
    )


def test_results_repeat_and_the_saved_ranker_serves_later_runs(trained, tmp_path):
    out, first = shutil.copytree(trained, tmp_path / "out"), contents(trained, LISTS)
    serendip("recommend", "--warehouse", out, "--set", "scoring.block_pairs=300", model=None)
    assert contents(out, LISTS) == first

    later = write_checkins(tmp_path / "later.csv", town("Bree", days=[21, 22, 23], users=60))
    serendip(
        "run",
        "--append",
        "--checkins",
        later,
        "--warehouse",
        out,
        "--skip",
        f"{SKIP[1]},evaluate",
        model=None,
    )
    appended = contents(out, LISTS)
    assert appended["rankers"] == first["rankers"]
    assert appended["recommendations"] != first["recommendations"]
    serendip("recommend", "--warehouse", out, "--set", "retrain=false", model=None)
    assert contents(out, ["rankers"])["rankers"] == first["rankers"]
    serendip("recommend", "--warehouse", out, model=None)
    assert contents(out, ["rankers"])["rankers"] != first["rankers"]


def test_the_run_after_a_forget_learns_without_the_person(trained, tmp_path):
    out = shutil.copytree(trained, tmp_path / "out")
    serendip("forget", "--user", "u1", "--warehouse", out)
    serendip("run", "--warehouse", out, "--skip", f"{SKIP[1]},evaluate", model=None)
    assert contents(out, ["rankers"]) != contents(trained, ["rankers"])
