import re
from pathlib import Path

import pytest

from serendip.config import load_settings
from serendip.config.loading import setting_names
from serendip.errors import SettingsError

ROOT = Path(__file__).parents[2]


def test_set_wins_over_the_file_and_takes_toml_or_plain_text():
    given = [
        "alpha=4",
        "model=popularity",
        "evaluate.cutoffs=[1, 2]",
        "privacy.exclude_categories=Bar",
        "spark.conf.spark.a.b=1",
    ]
    settings = load_settings(ROOT / "conf/paper.toml", given)
    assert (settings.alpha, settings.model, settings.fallback) == (4, "popularity", False)
    assert settings.evaluate.cutoffs == (1, 2)
    assert (settings.privacy.exclude_categories, settings.privacy.min_visitors) == (("Bar",), 1)
    assert settings.spark.conf == {"spark.a.b": 1}


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("alpah=3", "Did you mean 'alpha'?"),
        ("min_visitors=3", "Did you mean 'privacy.min_visitors'?"),
        ("privacy.min_visitor=3", "Did you mean 'privacy.min_visitors'?"),
        ("popularity.bye=checkins", "Did you mean 'popularity.by'?"),
        ("popularity.by=stars", "popularity.by = 'stars' is not valid"),
        ("model=discovery2", "Did you mean 'discovery_v2'?"),
        ("evaluate.models=['popular']", "Did you mean 'popularity'?"),
        ("alpha=0", "alpha = 0 is not valid"),
        ("alpha=true", "alpha = True is not valid"),
        ("evaluate.cutoffs=[]", "evaluate.cutoffs = [] is not valid"),
        ("engine=joins", "Set fallback = false"),
        ("privacy.exclude_categories=Home (private),Office", "write it as a TOML list"),
        ("as_of=yesterday", "as_of = 'yesterday' is not valid: write a day"),
        ("alpha", "Write it as --set key=value"),
    ],
)
def test_a_bad_setting_says_what_to_do(assignment, message):
    with pytest.raises(SettingsError, match=re.escape(message)):
        load_settings(overrides=[assignment])


@pytest.mark.parametrize(
    ("text", "message"),
    [("top = 3", "'top' in .*a.toml"), ("alpha = ", "a.toml is not TOML"), (None, "Cannot read .*a.toml")],
)
def test_a_bad_file_is_named(tmp_path, text, message):
    if text:
        (tmp_path / "a.toml").write_text(text)
    with pytest.raises(SettingsError, match=message):
        load_settings(tmp_path / "a.toml")


def test_the_docs_name_every_setting():
    docs = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    as_columns = ("columns.", "content_columns.", "suitability.")
    assert [
        name for name in setting_names() if f"`{name}`" not in docs and not name.startswith(as_columns)
    ] == []
