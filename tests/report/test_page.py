import re
import subprocess
import sys

import pytest
import vl_convert

from report.filled import HOSTILE, SCORES, evaluation, fill, sweep, town
from serendip.config import Settings, load_settings
from serendip.errors import InputError, WarehouseError
from serendip.report import build_report, library, render_report


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    tuning = sweep() + sweep("discovery_v2", "adventure", [0, 0.25, 0.5, 1], peers={})
    return fill(tmp_path_factory.mktemp("filled"), town() | evaluation() | {"tuning": tuning})


def named(parts):
    return {part.name: part for part in parts}


def drawn(figure, mark):
    layers = [layer for layer in figure.spec["layer"] if layer["mark"]["type"] == mark]
    return [row for layer in layers for row in layer["data"]["values"]]


def test_the_charts_hold_the_tables_values(warehouse):
    figures = named(build_report(warehouse, Settings()).figures)
    at_20 = {row["series"]: row["y"] for row in drawn(figures["f_measure-all"], "point") if row["x"] == "20"}
    assert at_20 == SCORES
    gaps = {
        row["label"]: (row["x"], row["series"]) for row in drawn(figures["difference-f_measure-all"], "point")
    }
    assert gaps == {
        "popularity": (pytest.approx(-0.0075), "worse"),
        "discovery_v1": (pytest.approx(-0.0005), "no clear difference"),
    }


def test_a_sweep_is_drawn_in_order_for_both_populations_and_against_the_other_models(warehouse):
    figures = named(build_report(warehouse, Settings()).figures)
    for population, peak in (("all", "3"), ("served", "12")):
        figure = figures[f"tuning-2-discovery_v2-alpha-{population}"]
        steps = [row["x"] for row in drawn(figure, "line") if row["series"] == "Recall"]
        assert steps == [str(alpha) for alpha in range(1, 13)]
        assert drawn(figure, "rule") == [{"x": peak}]
    figure = figures["tuning-1-discovery_v2-adventure-trade-off"]
    assert [row["label"] for row in drawn(figure, "line")] == ["0", "0.25", "0.5", "1"]
    assert {row["series"] for row in drawn(figure, "point")} == set(SCORES)


def test_a_swept_peer_is_drawn_at_its_chosen_value(tmp_path):
    tuning = sweep(peers={}) + sweep("discovery_v1", peers={})
    figures = named(build_report(fill(tmp_path, town() | {"tuning": tuning}), Settings()).figures)
    points = drawn(figures["tuning-1-discovery_v2-alpha-trade-off"], "point")
    assert [row["y"] for row in points if row["series"] == "discovery_v1"] == [0.03]


def test_the_data_table_adds_up_the_regions(tmp_path):
    report = build_report(fill(tmp_path, town() | evaluation(regions=["Alby", "Bree"])), Settings())
    assert report.summary == ["2 regions", "2,001 users", "604 places", "20,000 check-ins", "lists of 20"]
    together, largest, _ = named(report.tables)["data"].rows
    assert together == ["All regions", 2001, 604, None, 20000, 6000, pytest.approx(0.95, abs=1e-4)]
    assert largest[:4] == ["Bree", 1001, 302, 2]


def test_nobody_is_shown_unless_asked_for(warehouse):
    page = render_report(warehouse, Settings())
    assert "serendip report --user ID" in page
    assert not re.search(r"User ann|Venue \d", page)


def test_a_user_is_shown_with_reasons_and_without_guarded_places(warehouse):
    page = render_report(warehouse, Settings(), user="ann")
    assert "3 neighbours went; very unexpected (NPMI -0.70)" in page
    assert set(re.findall(r"Venue (\d+)", page)) == set("0123456789")
    assert "The privacy guards hide 2 of them" in page
    assert not re.search(r"Secret|\b(bob|cyd|dee)\b", page)


def test_stricter_guards_hide_more(warehouse):
    settings = load_settings(overrides={"privacy": {"min_visitors": 4}})
    assert set(re.findall(r"Venue (\d+)", render_report(warehouse, settings, user="ann"))) == set("01234")


def test_the_sample_user_is_one_with_a_list(warehouse):
    assert "User ann in Alby" in render_report(warehouse, Settings(report={"sample_user": True}))


def test_the_map_joins_the_date_line_and_parts_the_numbers(tmp_path):
    tables = town()
    tables["pois"] = [(*row[:4], 0.0, (179.99, -179.99)[i % 2]) for i, row in enumerate(tables["pois"])]
    figure = named(build_report(fill(tmp_path, tables), Settings(), "ann").figures)["map-1"]
    assert {row.get("true_x", row["x"]) for row in drawn(figure, "point")} == {-1.112, 1.112}
    numbers = [(row["x"], row["y"]) for row in drawn(figure, "text") if "tip" in row]
    assert len(set(numbers)) == 5


def test_bare_data_still_makes_a_page(tmp_path):
    page = render_report(fill(tmp_path, town(category=None, located=False)), Settings(), user="ann")
    assert "No model has been scored yet" in page
    assert "<code>serendip run --tune</code> or <code>serendip tune</code>" in page
    assert "302 places" in page
    assert "Venue 5" in page
    assert 'class="chart"' not in page


def test_stale_results_and_synthetic_data_are_marked(tmp_path):
    stamps = {"metrics": {"inputs": {"pois": "an earlier fingerprint"}}, "pois": {"run_id": "1-demo"}}
    page = render_report(fill(tmp_path, town() | evaluation(), stamps), Settings())
    assert "The data has changed since the metrics table was made" in page
    assert "Synthetic data" in page


def test_scores_under_other_settings_than_the_lists_are_marked(tmp_path):
    stamps = {
        "metrics": {"settings": {"alpha": 3, "fallback": True}},
        "recommendations": {"settings": {"alpha": 10, "fallback": True}},
    }
    [warning] = build_report(fill(tmp_path, town() | evaluation(), stamps), Settings()).warnings
    assert "other settings than were scored here (alpha)" in warning


def test_names_cannot_become_markup(tmp_path):
    tables = town(HOSTILE, name=HOSTILE, category=HOSTILE)
    tables |= evaluation(SCORES | {HOSTILE: 0.05}, regions=[HOSTILE, "Bree"])
    page = render_report(fill(tmp_path, tables), Settings(), user="ann")
    assert "&lt;img src=x" in page
    assert "<img src=x" not in page


def test_what_is_not_there_is_named(warehouse, tmp_path):
    with pytest.raises(InputError, match="User 'zed' has no check-ins"):
        render_report(warehouse, Settings(), user="zed")
    with pytest.raises(WarehouseError, match="Check --warehouse"):
        render_report(fill(tmp_path, {}), Settings())


@pytest.mark.parametrize(("cache", "second"), [("cache", "first"), ("file/cache", "second")])
def test_the_chart_library_is_kept_where_the_cache_can_be_written(tmp_path, monkeypatch, cache, second):
    (tmp_path / "file").touch()
    monkeypatch.setattr(library, "user_cache_path", lambda name: tmp_path / cache)
    bundles = iter(["first", "second"])
    monkeypatch.setattr(vl_convert, "javascript_bundle", lambda: next(bundles))
    assert [library.chart_library(), library.chart_library()] == ["first", second]


def test_the_page_repeats_exactly_and_needs_no_spark(warehouse):
    program = (
        "import sys, serendip, serendip.report as report;"
        "page = report.render_report(serendip.open_warehouse(sys.argv[1]), serendip.Settings(), 'ann');"
        "assert not {'pyspark', 'numba', 'spacy'} & sys.modules.keys();"
        "sys.stdout.buffer.write(page.encode())"
    )
    other = subprocess.run(
        [sys.executable, "-c", program, warehouse.location], capture_output=True, check=True
    )
    is_same = other.stdout.decode() == render_report(warehouse, Settings(), "ann")
    assert is_same
