import pytest
from pydantic import ValidationError

from serendip.config.content.locality import SuitabilitySettings, Thresholds


def test_the_hybrid_row_of_table_6_3():
    assert SuitabilitySettings(preset="hy").thresholds == Thresholds(5, 40, 6, 0.6, 1 / 800, 1 / 3600)


def test_a_threshold_replaces_the_presets_own():
    thresholds = SuitabilitySettings(preset="hb", small_km=10, person_fraction=0).thresholds
    assert (thresholds.small_km, thresholds.large_km, thresholds.fractions) == (10, 40, {"person": 0})


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"preset": "hybird"}, "Did you mean 'hybrid'"), ({"large_km": 1}, "large_km is below small_km")],
)
def test_bad_settings_are_explained(settings, message):
    with pytest.raises(ValidationError, match=message):
        SuitabilitySettings(**settings)
