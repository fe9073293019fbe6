"""Times in every usual spelling. The result does not depend on the session's time zone."""

from functools import reduce

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from serendip.config.input import InputSettings
from serendip.sources.values import byte_slice, clock_offset, interpreted

# While `input.date_order` is not set, a date such as 03/04/2012 is held back with what it shows of the order.
DAY_FIRST, MONTH_FIRST, EITHER_ORDER = "day first", "month first", "day or month first"
# The numbers that spreadsheets give to the days of 1954 to 2119.
SPREADSHEET_DAYS = (20_000, 80_000)

_FIRST_MICROSECOND, _LAST_MICROSECOND = -2_208_988_800 * 10**6, 7_258_118_400 * 10**6
_READING = "struct<micros:bigint,offset:int,order:string>"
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
    """Parses `timestamp`. Adds the `stated_offset` in its text, and the `time_fault` that rejects it."""
    rows = _with_date_joined(rows)
    text, quick, other = F.col("timestamp"), F.col("quick"), F.col("other")
    if dict(rows.dtypes)["timestamp"] == "timestamp":
        rows = rows.withColumns({"quick": F.unix_micros(text), "other": F.lit(None).cast(_READING)})
        offset = other["offset"]
    else:
        reading = interpreted(text, lambda text: _other_spelling(text, settings))
        rows = rows.withColumn("quick", _common_spelling(text, settings))
        rows = rows.withColumn("other", F.when(quick.isNull(), reading))
        offset = F.when(quick.isNull(), other["offset"]).when(
            byte_slice(text, -3, 1) == ":", clock_offset(text)
        )
    micros = F.coalesce(quick, other["micros"])
    in_range = micros.between(_FIRST_MICROSECOND, _LAST_MICROSECOND)
    fault = (
        F.when(text.isNull(), "no time")
        .when(micros.isNull(), F.coalesce(other["order"], F.lit("unreadable time")))
        .when(~in_range, "a time outside 1900 to 2199")
    )
    rows = rows.withColumns(
        {"timestamp": F.when(in_range, F.timestamp_micros(micros)), "offset": offset, "time_fault": fault}
    )
    # +00:00 says that the time is in UTC, not that the place is.
    return rows.withColumn("stated_offset", F.when(F.col("offset") != 0, F.col("offset")))


def _with_date_joined(rows: DataFrame) -> DataFrame:
    if "date" not in rows.columns or dict(rows.dtypes)["timestamp"] != "string":
        return rows
    time = F.col("timestamp")
    return rows.withColumn(
        "timestamp", F.when(time.rlike(r"^\d\d?:"), F.concat_ws(" ", "date", time)).otherwise(time)
    )


def _common_spelling(text: Column, settings: InputSettings) -> Column:
    """Microseconds, for the spellings that large data sets use."""
    common = (
        F.when(text.rlike(_FOURSQUARE), _foursquare(text))
        .when(text.rlike(_ISO + r"(?:Z|[-+]\d\d:\d\d)$"), _micros(text))
        .when(text.rlike(_ISO + "$"), _micros(F.concat(text, F.lit(f" {settings.time_zone}"))))
    )
    if settings.time_unit:
        return common
    whole = text.try_cast("long")
    return common.when(text.rlike(r"^\d{9,10}$"), whole * 10**6).when(text.rlike(r"^\d{13}$"), whole * 10**3)


def _other_spelling(text: Column, settings: InputSettings) -> Column:
    """A `_READING` of any other text. What is not a number is first rewritten with the year first."""

    def reading(parts: Column) -> Column:
        offset = clock_offset(F.concat(F.get(parts, 7), F.rpad(F.get(parts, 8), 2, "0")))
        spelt_out = F.when(F.size(parts) == 10, _from_parts(parts, settings))
        return F.struct(
            F.when(text.rlike(_NUMBER), _from_number(text, settings)).otherwise(spelt_out).alias("micros"),
            offset.alias("offset"),
            (F.lit(None).cast("string") if settings.date_order else _order_shown(text)).alias("order"),
        )

    return interpreted(_parts(text, settings), reading)


def _micros(text_with_zone: Column) -> Column:
    return F.unix_micros(text_with_zone.try_cast("timestamp"))


def _foursquare(text: Column) -> Column:
    """`Tue Apr 03 18:00:09 +0000 2012`, by position: much quicker than a pattern."""
    month = F.find_in_set(byte_slice(text, 5, 3), F.lit(_MONTHS.title())).cast("string")
    day = F.concat_ws("-", byte_slice(text, 27, 4), month, byte_slice(text, 9, 2)).try_cast("date")
    hours, minutes, seconds = (byte_slice(text, start, 2).try_cast("long") for start in (12, 15, 18))
    return (((F.unix_date(day).cast("long") * 24 + hours) * 60 + minutes) * 60 + seconds) * 10**6


def _from_number(text: Column, settings: InputSettings) -> Column:
    amount = F.replace(text, F.lit(","), F.lit(".")).try_cast("decimal(26,7)")
    if settings.time_unit == "spreadsheet_days":
        seconds = F.round((F.when(amount.between(0, 10**6), amount) - _DAYS_BEFORE_EPOCH) * 86_400)
        return F.unix_micros(
            F.to_utc_timestamp(F.timestamp_seconds(seconds.cast("long")), settings.time_zone)
        )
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
        rewrites += [(_SHORT_DATE, f"$3$4/{month_day}"), (r"^\d\d/\d\d?-", "20$0")]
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
    month = F.when(F.length(month) == 3, F.find_in_set(month, F.lit(_MONTHS)).cast("string")).otherwise(month)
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
