"""The protocol behind the published figures, on the one model whose result is exact."""

import runpy
from pathlib import Path

import pytest

from serendip.models.popularity import Popularity

SCRIPT = Path(__file__).parents[2] / "benchmarks/published.py"
ROWS = {"Gowalla": [0.0203, 0.0159, 0.0183, 0.0283], "Foursquare": [0.0215, 0.0164, 0.0292, 0.0451]}


@pytest.mark.parametrize("name", ROWS)
def test_popularity_by_checkins(reference, name):
    script = runpy.run_path(SCRIPT)
    figures = script["accuracy"](Popularity(by="checkins"), *script["read_split"](reference, name, "test"))
    assert figures == pytest.approx(ROWS[name], abs=5e-5)
