"""Times in every usual spelling. The result does not depend on the session's time zone."""

from functools import reduce

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from serendip.config.input import InputSettings
from serendip.sources.values import clock_offset

# While `input.date_order` is not set, a date such as 03/04/2012 is held back with what it shows of the order.
DAY_FIRST, MONTH_FIRST, EITHER_ORDER = "day first", "month first", "day or month first"
# The numbers that spreadsheets give to the days of 1954 to 2119.
SPREADSHEET_DAYS = (20_000, 80_000)

_FIRST_MICROSECOND, _LAST_MICROSECOND = -2_208_988_800 * 10**6, 7_258_118_400 * 10**6
_DAYS_BEFORE_EPOCH = 25_569
_MONTHS = "JAN,FEB,MAR,APR,MAY,JUN,JUL,AUG,SEP,OCT,NOV,DEC"

_FOURSQUARE = r"^\w{3} \w{3} \d\d (?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d \+0000 \d{4}$"
_ISO = r"^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?"
_COMPACT = r"^((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)"
# An exponent with fewer digits is a spreadsheet's rounding, which has lost the time of day.
_NUMBER = rf"(?!{_COMPACT}(?:\d{{4}}|\d{{6}})?$)^-?(?:\d{{1,19}}(?:[.,]\d+)?|\d\.\d{{8,}}[eE]\+?\d\d?)$"
_SHORT_DATE = r"^(\d\d?)[-/.](\d\d?)(?:[-/.](\d{4})|[/.](\d\d))(?!\d)"
_TO_YEAR_FIRST = (
    (r"^(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*,? +", ""),
    (r"^([A-Z]{3}) +(\d\d?) (\d\d:.*) (\d{4})$", "$4-$1-$2 $3"),
    (r"^([A-Z]{3})[A-Z]*\.? (\d\d?)(?:ST|ND|RD|TH)?,? (\d{4})", "$3-$1-$2"),
    (r"^(\d\d?)(?:ST|ND|RD|TH)?[- ]([A-Z]{3})[A-Z]*[.,]?[- ](\d{4})", "$3-$2-$1"),
    (_COMPACT + r"T?(\d\d)(\d\d)(\d\d)?", "$1-$2-$3 $4:$5:$6"),
    (_COMPACT + "$", "$1-$2-$3"),
)
_YEAR_FIRST = (
    r"^(\d{4})[-/.](\d\d?|[A-Z]{3})[-/.](\d\d?)"
    r"(?:(?:T|,? +(?:AT )?)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?)?)?[ \u202f]?([AP]M)?"
    r" ?(?:(?:UTC|GMT)?([-+]\d\d)(?::?(\d\d))?|(Z|UTC|GMT))?)?$"
)


def with_times(rows: DataFrame, settings: InputSettings) -> DataFrame:
    """Parses `timestamp`, and adds the `stated_offset` in its text and the `time_fault` that makes it unusable."""
    text, micros = F.col("timestamp"), F.col("micros")
    if dict(rows.dtypes)["timestamp"] == "timestamp":
        nothing = F.lit(None)
        rows = rows.withColumns({"micros": F.unix_micros(text), "stated_offset": nothing.cast("int")})
        unread = nothing.cast("string")
    else:
        rows = _with_micros(rows, settings)
        unread = F.lit("unreadable time")
        if not settings.date_order:
            unread = F.coalesce(_order_shown(text), unread)
    in_range = micros.between(_FIRST_MICROSECOND, _LAST_MICROSECOND)
    fault = F.when(text.isNull(), "no time").when(micros.isNull(), unread).when(~in_range, "impossible time")
    return rows.withColumns({"time_fault": fault, "timestamp": F.when(in_range, F.timestamp_micros(micros))})


def _with_micros(rows: DataFrame, settings: InputSettings) -> DataFrame:
    """The spellings of large data sets take a short cut; the others are first rewritten with the year first."""
    text, quick, parts = F.col("timestamp"), F.col("quick"), F.col("parts")
    short_cut = (
        F.when(text.rlike(_FOURSQUARE), _foursquare(text))
        .when(text.rlike(_ISO + "Z$"), _micros(text))
        .when(text.rlike(_ISO + "$"), _micros(F.concat(text, F.lit(f" {settings.time_zone}"))))
        .when(text.rlike(_NUMBER), _from_number(text, settings))
    )
    offset = clock_offset(F.concat(F.get(parts, 7), F.rpad(F.get(parts, 8), 2, "0")))
    return (
        rows.withColumn("quick", short_cut)
        .withColumn("parts", F.when(quick.isNull(), _parts(text, settings)))
        .withColumns(
            {
                "micros": F.coalesce(quick, F.when(F.size(parts) == 10, _from_parts(parts, settings))),
                # +00:00 says that the time is in UTC, not that the place is.
                "stated_offset": F.when(parts.isNotNull(), F.when(offset != 0, offset)),
            }
        )
    )


def _micros(text_with_zone: Column) -> Column:
    return F.unix_micros(text_with_zone.try_cast("timestamp"))


def _month_number(name: Column) -> Column:
    return F.find_in_set(name, F.lit(_MONTHS)).cast("string")


def _foursquare(text: Column) -> Column:
    """`Tue Apr 03 18:00:09 +0000 2012`, by position: several times quicker than a pattern."""
    month = _month_number(F.upper(text.substr(5, 3)))
    day = F.concat_ws("-", text.substr(27, 4), month, text.substr(9, 2)).try_cast("date")
    hours, minutes, seconds = (text.substr(start, 2).try_cast("long") for start in (12, 15, 18))
    return (((F.unix_date(day) * 24 + hours) * 60 + minutes) * 60 + seconds) * 10**6


def _from_number(text: Column, settings: InputSettings) -> Column:
    amount = F.replace(text, F.lit(","), F.lit(".")).try_cast("decimal(26,7)")
    if settings.time_unit == "spreadsheet_days":
        seconds = F.round((text.try_cast("double") - _DAYS_BEFORE_EPOCH) * 86_400).try_cast("int")
        return F.unix_micros(F.to_utc_timestamp(F.timestamp_seconds(seconds), settings.time_zone))
    if settings.time_unit:
        return (amount * (10**6 if settings.time_unit == "seconds" else 10**3)).try_cast("long")
    # Between 1973 and 5138, each unit has magnitudes of its own.
    size = F.abs(text.try_cast("double"))
    return F.when(size >= 1e17, F.call_function("div", text.try_cast("long"), F.lit(1000))).otherwise(
        (amount * F.when(size >= 1e14, 1).when(size >= 1e11, 10**3).otherwise(10**6)).try_cast("long")
    )


def _parts(text: Column, settings: InputSettings) -> Column:
    """The ten groups of `_YEAR_FIRST`."""
    rewrites = list(_TO_YEAR_FIRST)
    if settings.date_order:
        month_day = "$2-$1" if settings.date_order == "day_first" else "$1-$2"
        rewrites += [(_SHORT_DATE, f"$3$4-{month_day}"), (r"^(\d\d-\d\d?-\d\d?)(?![-\d])", "20$1")]
        rewrites.insert(0, (r"^\d\d?-\d\d?-\d\d?(?!\d).*", ""))
    rewrites.append((_YEAR_FIRST, "\n".join(f"${group}" for group in range(1, 11))))
    return F.split(reduce(lambda value, rule: F.regexp_replace(value, *rule), rewrites, F.upper(text)), "\n")


def _from_parts(parts: Column, settings: InputSettings) -> Column:
    year, month, day, hour, minute, second, half, zone_hours, zone_minutes, utc = (
        F.get(parts, index) for index in range(10)
    )
    hours = F.lpad(hour, 2, "0").try_cast("int")
    hours = F.when(half == "", hours).otherwise(hours % 12 + F.when(half == "PM", 12).otherwise(0))
    zone = (
        F.when(zone_hours != "", F.concat(zone_hours, F.lit(":"), F.rpad(zone_minutes, 2, "0")))
        .when(utc != "", "UTC")
        .otherwise(settings.time_zone)
    )
    month = F.when(F.length(month) == 3, _month_number(month)).otherwise(month)
    seconds = F.when(second == "", "00").otherwise(F.translate(second, ",", "."))
    clock = F.concat_ws(":", hours.cast("string"), F.lpad(minute, 2, "0"), seconds)
    return _micros(F.concat_ws(" ", F.concat_ws("-", year, month, day), clock, zone))


def _order_shown(text: Column) -> Column:
    first, second = (F.regexp_extract(text, _SHORT_DATE, group).try_cast("int") for group in (1, 2))
    return (
        F.when(first.between(1, 12) & second.between(1, 12), EITHER_ORDER)
        .when(first.between(13, 31) & second.between(1, 12), DAY_FIRST)
        .when(first.between(1, 12) & second.between(13, 31), MONTH_FIRST)
    )
