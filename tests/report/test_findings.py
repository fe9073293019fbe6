import pytest

from report.filled import SCORES, evaluation, fill, sweep, town
from serendip.config import Settings
from serendip.report import build_report


@pytest.fixture
def told(tmp_path):
    def findings(tables, stamps=None, **settings):
        report = build_report(fill(tmp_path, town() | tables, stamps), Settings(**settings))
        return {finding.title: finding.text for finding in report.findings}

    return findings


def headline(findings):
    return next(iter(findings.items()))


def test_the_headline_says_when_popularity_wins(told):
    title, text = headline(told(evaluation()))
    assert title == "discovery_v2 is less accurate than plain popularity"
    assert "0.0235, against 0.0310" in text
    assert "24% lower (1,000 users, p = 0.001)" in text


@pytest.mark.parametrize("order", [1, -1])
def test_a_win_is_read_from_either_side_of_the_pair(told, order):
    findings = told(evaluation(dict(list((SCORES | {"discovery_v2": 0.0465}).items())[::order])))
    title, text = headline(findings)
    assert title == "discovery_v2 is more accurate than plain popularity"
    assert "50% higher" in text
    assert "beats popularity and discovery_v1" in findings["It is the most accurate model tested"]
    assert "Asking for novelty improves accuracy" in findings
    assert "Lists are more varied and more spread out than popularity's" in findings


def test_no_difference_is_claimed_that_only_the_uncorrected_test_supports(told):
    findings = told(evaluation(p=0.06))
    assert list(findings) == [
        "discovery_v2 and popularity cannot be told apart on accuracy",
        "No other model is clearly more accurate",
        "No other model is clearly more serendipitous",
        "Asking for novelty has no clear effect on accuracy",
    ]
    assert "0.0235, against 0.0310" in headline(findings)[1]


def test_no_difference_is_claimed_without_tests(told):
    findings = told({"metrics": evaluation()["metrics"]})
    assert list(findings) == ["discovery_v2 has not been tested against popularity", "Serendipity is 0.0118"]


def test_the_chosen_model_is_the_one_that_made_the_lists(told):
    stamps = {"recommendations": {"settings": {"model": "discovery_v1"}}}
    assert headline(told(evaluation(), stamps, model="popularity"))[0].startswith("discovery_v1 is less")


def test_lists_without_a_stamp_name_the_chosen_model(told):
    tables = town(model="discovery_v1") | evaluation({"popularity": 0.03, "discovery_v1": 0.04})
    assert headline(told(tables))[0].startswith("discovery_v1 is more")


@pytest.mark.parametrize(
    ("scores", "model", "title"),
    [
        ({"discovery_v2": 0.02}, "discovery_v2", "discovery_v2 scores 0.0200 on F-measure at 20"),
        ({"popularity": 0.02}, "discovery_v2", "discovery_v2 has not been scored"),
        (SCORES, "popularity", "The lists are the most popular places"),
    ],
)
def test_the_headline_needs_no_particular_model(told, scores, model, title):
    assert headline(told(town(model=model) | evaluation(scores)))[0] == title


def test_users_without_a_list_are_counted_and_the_rest_compared(told):
    text = told(evaluation(served_share=0.25))["75.0% of users get no list"]
    assert "whom both serve, it is more accurate than popularity: 0.0940 against 0.0310" in text


def test_the_best_alpha_is_given_for_both_populations(told):
    assert "the peak is at 12" in told(evaluation() | {"tuning": sweep()})["α = 3 scores highest"]
