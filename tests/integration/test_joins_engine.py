"""The joins engine takes minutes on New York, and wants the local session that is sized for it."""

import subprocess
import sys
from pathlib import Path

import pytest

from commands import table
from new_york import BOTH_DISCOVERYS, CHECKINS, SIMILARITY, assert_reference_lists, assert_reference_metrics

pytestmark = pytest.mark.integration


def test_new_york_by_joins_alone(reference, tmp_path):
    options = ["--warehouse", tmp_path, "--config", Path(__file__).parents[2] / "conf/paper.toml"]
    options += [
        "--set",
        "engine=joins",
        *BOTH_DISCOVERYS,
        "--set",
        f"similarity.table={reference / SIMILARITY}",
    ]
    options += ["--checkins", reference / CHECKINS, "--skip", "covisits,neighbourhoods,recommend"]
    for alpha in (10, 3):
        subprocess.run(
            [sys.executable, "-m", "serendip", "run", *options, "--set", f"alpha={alpha}"], check=True
        )
        assert_reference_lists(table(tmp_path, "evaluation_lists").to_pandas(), reference, alpha)
        assert_reference_metrics(table(tmp_path, "metrics").to_pandas(), reference, alpha)
