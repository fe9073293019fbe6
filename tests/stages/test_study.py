"""Tuning, and lists that were made elsewhere."""

import json

import pytest

from commands import contents, refusal, serendip, table, town, write_checkins

SKIP = ("--skip", "covisits,neighbourhoods")


def test_tuning_is_evaluation_on_the_training_part_and_its_choices_are_used(spark, tmp_path):
    """Towns' users have a check-in a day, so of 20 days the first 14 train."""
    lines = [*town("Alby"), *town("Bree", users=30), *town("Tiny", users=4)]
    options = ["--set", "fallback=false", "--set", "tune.alpha=[1, 4, 5]", "--set", "tune.min_users=10"]
    options += ["--set", "evaluate.models=['discovery_v1', 'popularity']", "--set", "model=discovery_v1"]
    options += ["--set", "tune.popularity.by=['visitors', 'checkins']", "--set", "check.min_served_share=0"]
    whole, early = tmp_path / "whole", tmp_path / "early"
    checkins = write_checkins(tmp_path / "all.csv", lines)
    serendip(
        "run", "--tune", "--checkins", checkins, "--warehouse", whole, *SKIP, *options, "--set", "tuned=true"
    )
    checkins = write_checkins(tmp_path / "early.csv", [line for line in lines if line[-20:] < "2024-03-15"])
    serendip("run", "--checkins", checkins, "--warehouse", early, *SKIP, *options, "--set", "alpha=4")

    tuning = (
        table(whole, "tuning").to_pandas().fillna({"region": ""}).query("n == 20 and population == 'all'")
    )
    metrics = (
        table(early, "metrics").to_pandas().fillna({"region": ""}).query("n == 20 and population == 'all'")
    )
    at_four = tuning.query("value == '4' and metric != 'coverage' and metric != 'gini'")
    both = at_four.merge(metrics, on=["region", "model", "metric"])
    assert len(both) == len(at_four) > 30
    assert both["score"].tolist() == pytest.approx(both["value_y"].tolist())

    f_measures = tuning.query("metric == 'f_measure' and setting == 'alpha'")
    chosen = f_measures[f_measures["chosen"]].set_index("region")
    best = f_measures.groupby("region")["score"].max()
    assert chosen["score"].drop("Tiny").to_dict() == best.drop("Tiny").to_dict()
    assert chosen["value"]["Tiny"] == chosen["value"][""]
    assert set(tuning.query("model == 'popularity'")["value"]) == {'"visitors"', '"checkins"'}

    lists, alpha = (
        contents(whole, ["recommendations"])["recommendations"],
        json.loads(chosen["value"]["Alby"]),
    )
    assert alpha != 3
    other_split = ("--set", "tuned=true", "--set", "evaluate.split=global")
    assert "another evaluate.split" in refusal("evaluate", "--warehouse", whole, *options, *other_split)
    serendip("recommend", "--warehouse", whole, *options, "--set", f"alpha={alpha}")
    plain = contents(whole, ["recommendations"])["recommendations"]
    assert [row for row in lists if row[0] == "Alby"] == [row for row in plain if row[0] == "Alby"] != []


def test_tuned_values_must_be_there_and_be_valid(out):
    assert "Run `serendip tune` first" in refusal("recommend", "--warehouse", out, "--set", "tuned=true")
    assert "tune.popularity.by" in refusal("tune", "--warehouse", out, "--set", "tune.popularity.bye=[1]")
    assert "'visitors' or 'checkins'" in refusal(
        "tune", "--warehouse", out, "--set", "tune.popularity.by=[1]"
    )


def test_lists_from_elsewhere_score_as_the_same_lists_from_here(out, tmp_path):
    lists = table(out, "evaluation_lists").to_pandas().query("model == 'discovery_v1'")
    given = lists.assign(model="mine", score=-lists["rank"])[
        ["region", "model", "user_id", "poi_id", "score"]
    ]
    given.to_csv(tmp_path / "mine.csv", sep=";", index=False)
    options = ("--warehouse", out, "--set", f"evaluate.lists={tmp_path / 'mine.csv'}")
    serendip("evaluate", *options)
    rows = contents(out, ["metrics"])["metrics"]
    mine, ours = ([(row[0], *row[2:]) for row in rows if row[1] == name] for name in ("mine", "discovery_v1"))
    assert mine == ours != []
    pair = table(out, "comparisons").to_pandas().query("model_a == 'discovery_v1' and model_b == 'mine'")
    assert set(pair["difference"]) == {0}

    (tmp_path / "mine.csv").write_text("user,venue,rank\nu1,nowhere,1\n")
    assert "user 'u1' and POI 'nowhere'" in refusal("evaluate", *options)
    (tmp_path / "mine.csv").write_text("user,venue,rank\nu1,p1,first\n")
    assert "no readable rank" in refusal("evaluate", *options)
