"""When synthetic check-ins happen, and how their times are spelled."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from serendip.synthetic.themes import THEMES

# Times are seconds from this Monday.
_START = np.datetime64("2012-04-02T00:00:00")
_WEEKS = 75
_HOUR = 3_600
_DAY = 24 * _HOUR


def draw_weeks(rng: np.random.Generator, count: int) -> np.ndarray:
    # The first and last weeks stay free for late nights and UTC offsets to spill into.
    return rng.integers(1, _WEEKS - 1, count)


def draw_times(rng: np.random.Generator, themes: np.ndarray, weeks: np.ndarray) -> np.ndarray:
    """A local time in each of `weeks`, on a day and at an hour that suit each of `themes`."""
    hour, spread, weekend_share = np.array(
        [(theme.hour, theme.hour_spread, theme.weekend_share) for theme in THEMES.values()]
    ).T
    count = len(themes)
    on_weekend = rng.random(count) < weekend_share[themes]
    days = 7 * weeks + np.where(on_weekend, rng.integers(5, 7, count), rng.integers(0, 5, count))
    hours = hour[themes] + spread[themes] * rng.standard_normal(count)
    return (days * _DAY + hours * _HOUR).astype(np.int32)


def spell_times(times: np.ndarray, pattern: str) -> pa.Array:
    """`strftime` for a pattern that has the time of day as `%T`.

    Spelling each day and each second of a day once is many times quicker than spelling each row.
    """
    before, after = pattern.split("%T")
    days, seconds = np.divmod(times, _DAY)
    return pc.binary_join_element_wise(
        _spelled(before, 7 * _WEEKS, _DAY).take(days),
        _spelled("%H:%M:%S", _DAY, 1).take(seconds),
        _spelled(after, 7 * _WEEKS, _DAY).take(days),
        "",
    )


@cache
def _spelled(pattern: str, count: int, step: int) -> pa.Array:
    return pc.strftime(pa.array(_START + step * np.arange(count)), pattern)
