from datetime import UTC, datetime

import pytest
from pyspark.sql import functions as F

from serendip.config.input import InputSettings
from serendip.sources import values
from serendip.sources.spellings import usual_spellings
from serendip.sources.times import DAY_FIRST, EITHER_ORDER, MONTH_FIRST, with_times

EVENING = datetime(2012, 4, 3, 18, 0, 9, tzinfo=UTC)
MINUTE, MIDNIGHT = EVENING.replace(second=0), EVENING.replace(hour=0, minute=0, second=0)
UNREADABLE = "unreadable time"


def times(spark, texts, **settings):
    rows = spark.createDataFrame([(text, text) for text in texts], "text string, timestamp string")
    rows = with_times(rows, InputSettings(**settings)).select(
        "text", "timestamp", "time_fault", "stated_offset"
    )
    return {row["text"]: row for row in rows.toArrow().to_pylist()}


def outcomes(spark, texts, **settings):
    return {
        text: row["time_fault"] or row["timestamp"] for text, row in times(spark, texts, **settings).items()
    }


@pytest.fixture(params=[("UTC", "true"), ("Asia/Kolkata", "false")])
def any_session(spark, request):
    keys = ("spark.sql.session.timeZone", "spark.sql.ansi.enabled")
    before = [spark.conf.get(key) for key in keys]
    for key, value in zip(keys, request.param, strict=True):
        spark.conf.set(key, value)
    yield spark
    for key, value in zip(keys, before, strict=True):
        spark.conf.set(key, value)


def test_every_spelling_gives_the_same_instant_in_any_session(any_session):
    expected = {
        "Tue Apr 03 18:00:09 +0000 2012": EVENING,
        "Tue Apr 03 14:00:09 -0400 2012": EVENING,
        "TUE APR 03 18:00:09 +0000 2012": EVENING,
        "Tue, 03 Apr 2012 18:00:09 GMT": EVENING,
        "2012-04-03T18:00:09Z": EVENING,
        "2012-04-03 18:00:09": EVENING,
        "2012-04-03 18:00:09.250 UTC": EVENING.replace(microsecond=250_000),
        "2012-04-03T23:30:09+05:30": EVENING,
        "2012-04-03 20:00:09+02": EVENING,
        "2012/4/3 18:00": MINUTE,
        "April 3, 2012 6:00:09 PM": EVENING,
        "3-Apr-2012 12:00 am": MIDNIGHT,
        "2012-04-03": MIDNIGHT,
        "20120403": MIDNIGHT,
        "201204031800": MINUTE,
        "20120403T180009Z": EVENING,
        "1333476009": EVENING,
        "1333476009.0": EVENING,
        "1333476009000": EVENING,
        "1333476009000000000": EVENING,
        "-2082844800": datetime(1904, 1, 1, tzinfo=UTC),
        "03/04/2012 18:00": EITHER_ORDER,
        "13.04.2012": DAY_FIRST,
        "4/13/12 6:00 PM": MONTH_FIRST,
        "1.33E+09": UNREADABLE,
        "2012-02-30T00:00:00Z": UNREADABLE,
        "2012-04-03T18": UNREADABLE,
        "2012-04-03T18:00:09+99:00": UNREADABLE,
        "Tue Abc 03 18:00:09 +0000 2012": UNREADABLE,
        "Tue Apr 03 25:00:09 +0000 2012": UNREADABLE,
        "Tue Apr 03 18:00:09 +0000 20": UNREADABLE,
        "9999999999999999999": UNREADABLE,
        "18:00": UNREADABLE,
        "0001-01-01T00:00:00Z": "a time outside 1900 to 2199",
        None: "no time",
    }
    assert outcomes(any_session, expected) == expected


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (
            {"date_order": "day_first"},
            {"03.04.2012 18:00": MINUTE, "3/4/12": MIDNIGHT, "12-04-03": UNREADABLE},
        ),
        ({"date_order": "month_first"}, {"4/3/2012 6:00:09 PM": EVENING, "13/4/2012": UNREADABLE}),
        ({"time_zone": "America/New_York"}, {"2012-04-03 14:00:09": EVENING, "2012-04-03 18:00Z": MINUTE}),
        ({"time_unit": "spreadsheet_days"}, {"41002.75": MINUTE, "1333476009": UNREADABLE}),
        ({"time_unit": "milliseconds"}, {"9000": datetime(1970, 1, 1, 0, 0, 9, tzinfo=UTC)}),
    ],
)
def test_settings_decide_what_a_time_leaves_open(spark, settings, expected):
    assert outcomes(spark, expected, **settings) == expected


def test_an_offset_in_the_time_is_kept(spark):
    expected = {"2012-04-03T14:30:09-03:30": -210, "2012-04-03 20:00+02": 120, "2012-04-03 18:00+00:00": None}
    assert {text: row["stated_offset"] for text, row in times(spark, expected).items()} == expected


def evaluated(spark, texts, expression):
    rows = spark.createDataFrame([(text,) for text in texts], "text string")
    return dict(rows.select("text", expression(F.col("text"))).collect())


def test_numbers_as_people_write_them(spark):
    expected = {
        "-1.5": -1.5,
        "1,5": 1.5,
        "−1.5": -1.5,
        "(1.5)": -1.5,
        "1.5° W": -1.5,
        "1.5N": 1.5,
        "n/a": None,
    }
    assert evaluated(spark, expected, values.number) == expected


def test_offsets_in_any_unit_become_minutes(spark):
    expected = {"-240": -240, "540.0": 540, "5.5": 330, "-03:30": -210, "+0900": 540, "3600": 60, "x": None}
    assert (
        evaluated(spark, expected, lambda text: values.offset_minutes(values.offset_amount(text))) == expected
    )


def test_the_commonest_spelling_of_a_category_wins():
    uses = {"Tea  Room": 3, "tea room": 2, "Caf\x1a\x1a": 2, "Cafe\u0301": 2, "CAFÉ": 3, "bar": 1, "Bar": 1}
    usual = usual_spellings(uses)
    assert [usual[name] for name in uses] == ["Tea  Room"] * 2 + ["Café"] * 3 + ["Bar"] * 2
