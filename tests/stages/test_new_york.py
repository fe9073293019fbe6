"""The whole pipeline on real check-ins, against results from two independent implementations."""

from pathlib import Path

import pyarrow.compute as pc
import pytest

from commands import serendip, table
from new_york import BOTH_DISCOVERYS, CHECKINS, SIMILARITY, assert_reference_lists, assert_reference_metrics
from serendip.stages.registry import NIGHTLY

PAPER = Path(__file__).parents[2] / "conf/paper.toml"


@pytest.fixture(scope="module")
def new_york(spark, reference, tmp_path_factory):
    out = tmp_path_factory.mktemp("new_york")
    options = ["--warehouse", out, "--config", PAPER, "--set", f"similarity.table={reference / SIMILARITY}"]
    options += BOTH_DISCOVERYS
    serendip("run", "--checkins", reference / CHECKINS, *options)
    return out, options


def test_table_counts(new_york):
    out, _ = new_york
    tables = {name: table(out, name) for stage in NIGHTLY.values() for name in stage.writes}
    counts = {
        "checkins": 227_068,
        "pois": 38_333,
        "incidence": 91_032,
        "covisits": 4_730_112,
        "neighbourhoods": 1_844,
    }
    assert {name: len(tables[name]) for name in counts} == counts
    assert pc.sum(tables["split"]["train_checkins"]).as_py() == 159_450
    assert pc.mean(tables["covisits"]["npmi"]).as_py() == pytest.approx(0.621106, abs=1e-6)


@pytest.mark.parametrize("alpha", [10, 3])
def test_reference_lists_and_metrics(new_york, reference, alpha):
    out, options = new_york
    serendip("run", *options, "--set", f"alpha={alpha}", "--skip", "recommend,neighbourhoods")
    assert_reference_lists(table(out, "evaluation_lists").to_pandas(), reference, alpha)
    assert_reference_metrics(table(out, "metrics").to_pandas(), reference, alpha)


def test_guarded_covisits(new_york):
    out, options = new_york
    serendip("covisits", *options, "--set", "privacy.min_visitors=3")
    assert len(table(out, "covisits")) == 44_094
    assert pc.mean(table(out, "covisits")["npmi"]).as_py() == pytest.approx(0.282498, abs=1e-6)


def test_by_default_everyone_gets_twenty_new_public_places(new_york):
    out, _ = new_york
    serendip("run", "--warehouse", out, "--skip", "covisits,evaluate", model=None)
    assert len(table(out, "neighbourhoods")) == 134_396
    lists, visits, pois = (table(out, name).to_pandas() for name in ("recommendations", "incidence", "pois"))
    assert lists.groupby("user_id")["poi_id"].nunique().tolist() == [20] * 1083
    assert lists.merge(visits, on=["user_id", "poi_id"]).empty
    assert not lists.merge(pois, on="poi_id")["category"].str.contains(r"Home \(private\)|Residential").any()
    assert visits["poi_id"].value_counts()[lists["poi_id"]].min() >= 3
