"""The reference results for New York, which is a reconstruction of the set by Yang, Zhang, Zheng and Yu."""

import pandas as pd
import pytest

CHECKINS = "data/checkins/new_york/nyc_reconstructed.tsv.gz"
BOTH_DISCOVERYS = ["--set", "evaluate.models=['discovery_v1','discovery_v2']"]
SIMILARITY = "expected/new_york_similarity.csv.gz"


def assert_reference_lists(lists: pd.DataFrame, reference, alpha):
    """`lists` is the `evaluation_lists` table under conf/paper.toml."""
    key = ["model", "user_id", "rank"]
    expected = pd.read_csv(reference / "expected/new_york_lists.csv.gz", dtype={"user_id": str})
    expected = expected[expected["alpha"] == alpha].sort_values(key)
    lists = lists.sort_values(key)
    assert lists[[*key, "poi_id"]].to_numpy().tolist() == expected[[*key, "poi_id"]].to_numpy().tolist()
    assert lists["mean_npmi"].to_numpy() == pytest.approx(expected["mean_npmi"].to_numpy(), abs=1e-6)
    given = expected["novelty"].notna().to_numpy()
    assert lists["novelty"].to_numpy()[given] == pytest.approx(
        expected["novelty"].to_numpy()[given], abs=1e-6
    )


def assert_reference_metrics(metrics: pd.DataFrame, reference, alpha):
    key = ["model", "n", "population", "metric"]
    expected = (
        pd.read_csv(reference / "expected/new_york_metrics.csv").query("alpha == @alpha").set_index(key)
    )
    overall = metrics[metrics["region"].isna()].set_index(key).loc[expected.index]
    assert overall["value"].to_numpy() == pytest.approx(expected["value"].to_numpy(), abs=1e-6)
