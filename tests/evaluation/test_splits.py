from datetime import UTC, datetime, timedelta

import pytest

from cities import rows_of, table_of
from serendip.config.study import EvaluateSettings
from serendip.errors import MissingDataError
from serendip.evaluation.splits import split
from serendip.warehouse.pieces import Pieces

START = datetime(2020, 1, 1, tzinfo=UTC)
# User `uN` has N check-ins, one a day from the start. 38 in all, so the 27th is on day 9.
DAILY = [
    (f"r{n % 2}", f"u{n:02}", "p", START + timedelta(day)) for n in (1, 3, 4, 10, 20) for day in range(n)
]


def counts(spark, visits, validation=False, **wanted):
    checkins = Pieces.of(spark.createDataFrame(table_of("checkins", visits)))
    parts, _ = split(checkins, EvaluateSettings(**wanted), validation=validation, block_rows=15)
    return [row[3:] for row in sorted(rows_of(parts.frame), key=lambda row: row[1:3])]


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        ({}, [(1, 0), (3, 0), (3, 1), (7, 3), (14, 6)]),
        ({"validation": True}, [(1, 0), (3, 0), (3, 0), (5, 2), (10, 4)]),
        ({"split": "leave_last_out"}, [(1, 0), (2, 1), (3, 1), (9, 1), (19, 1)]),
        ({"split": "leave_last_out", "validation": True}, [(1, 0), (1, 1), (2, 1), (8, 1), (18, 1)]),
        ({"split": "global"}, [(1, 0), (3, 0), (4, 0), (10, 0), (10, 10)]),
        ({"split": "global", "validation": True}, [(1, 0), (3, 0), (4, 0), (6, 4), (6, 4)]),
        ({"split": "global", "cut": "2020-01-02"}, [(1, 0), (2, 1), (2, 2), (2, 8), (2, 18)]),
    ],
)
def test_each_rule_gives_the_plain_answer(spark, wanted, expected):
    assert counts(spark, DAILY, **wanted) == expected


def test_a_given_split_is_kept_and_its_validation_part_is_for_tuning_alone(spark):
    parts = [("a", "test"), ("b", "train"), ("c", "validation")]
    visits = [("r", "u", poi, None, None, part) for poi, part in parts]
    assert counts(spark, visits) == [(0, 1), (1, 0), (0, 0)]
    assert counts(spark, visits, validation=True) == [(1, 0), (0, 1)]


def test_without_a_validation_part_tuning_borrows_from_training_alone(spark):
    visits = [("r", "u", f"p{poi}", None, None, "train" if poi < 200 else "test") for poi in range(300)]
    train, test = map(sum, zip(*counts(spark, visits, validation=True), strict=True))
    assert train + test == 200
    assert 40 < test < 80


def test_without_times_it_says_why_it_cannot(spark):
    with pytest.raises(MissingDataError, match="have no times"):
        counts(spark, [("r", "u", "p")])
