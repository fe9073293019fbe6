"""Text, numbers and positions as people write them. None of these expressions can fail."""

from collections.abc import Callable

from pyspark.sql import Column
from pyspark.sql import functions as F

_NOTHING = ("", "\\N", "NULL", "#N/A")
_FULL_WIDTH_DIGITS = "".join(chr(0xFF10 + digit) for digit in range(10))


def interpreted(value: Column, expression: Callable[[Column], Column]) -> Column:
    """`expression(value)`, for a long expression that few rows need.

    Spark compiles a chain of selects into one Java method, and Java optimises none over 8 kB: inlined, the
    rare spellings make every row ten times slower. A lambda's body stays out of that method.
    """
    return F.get(F.transform(F.array(value), lambda element: expression(element)), 0)


def byte_slice(text: Column, start: int, length: int) -> Column:
    """`substring` for ASCII, without the cost of counting characters."""
    return F.substring(text.cast("binary"), start, length).cast("string")


def trimmed(value: Column) -> Column:
    return F.trim(_replaced(value, F.lit("\u00a0"), " "))


def _replaced(text: Column, rare: Column, new: str) -> Column:
    """Spark looks for a substring several times faster than it replaces none."""
    return F.when(text.contains(rare), F.replace(text, rare, F.lit(new))).otherwise(text)


def or_null(text: Column) -> Column:
    """Null for an empty cell and for the marks that databases and spreadsheets put in one."""
    return F.when(~text.isin(*_NOTHING), text)


def number(text: Column) -> Column:
    """Also takes a decimal comma, a degree sign, a compass letter and an accountant's minus."""
    return F.coalesce(text.try_cast("double"), interpreted(text, _written_number))


def _written_number(text: Column) -> Column:
    plain = F.translate(text, f"{_FULL_WIDTH_DIGITS}\uff0e,\uff0d−–° ", "0123456789..---")
    signed = F.regexp_replace(plain, r"^\((.*)\)$|^(.*)[-SW]$", "-$1$2")
    return F.rtrim(signed, F.lit("NE")).try_cast("double")


def is_position(latitude: Column, longitude: Column) -> Column:
    """False for what is off the globe, and for (0, 0) and (−1, −1), which stand for "unknown"."""
    placeholder = (latitude == longitude) & latitude.isin(0.0, -1.0)
    return latitude.between(-90, 90) & longitude.between(-180, 180) & ~placeholder


def offset_amount(text: Column) -> Column:
    """The number in a column of UTC offsets, or the minutes in `+05:30`."""
    short = F.when(F.octet_length(text) <= 4, text.try_cast("int"))
    return F.coalesce(short, clock_offset(text), _written_number(text))


def offset_minutes(amount: Column) -> Column:
    """An offset from UTC in minutes. No real offset can be mistaken for one in hours or seconds."""
    size = F.abs(amount)
    minutes = (
        F.when(size <= 14, amount * 60).when(size <= 14 * 60, amount).when(size <= 14 * 3600, amount / 60)
    )
    return minutes.try_cast("int")


def clock_offset(text: Column) -> Column:
    """The minutes of an offset such as `-04:00` or `+0530` at the end of `text`."""
    digits = F.replace(F.regexp_extract(text, r"[-+]\d\d:?\d\d$", 0), F.lit(":"), F.lit("")).try_cast("int")
    return ((digits / 100).cast("int") * 60 + digits % 100).cast("int")
