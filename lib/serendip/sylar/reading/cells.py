"""The values in SyLAR's inputs, as people write them. None of these expressions can fail."""

from pathlib import Path

import pandas as pd
from pyspark.sql import Column
from pyspark.sql import functions as F

from serendip.config.input import URI
from serendip.sources.values import is_position, number


def composed(name: str) -> Column:
    """Joins letters and their accents, which macOS keeps apart. Only texts that need it travel to Python."""
    apart = F.when(F.col(name).rlike(r"[\p{M}\u1100-\u11ff]"), F.make_valid_utf8(name))
    normalised = F.pandas_udf(_normalised, "string")  # type: ignore[call-overload]
    return F.coalesce(normalised(apart), name)


def _normalised(texts: pd.Series) -> pd.Series:
    return texts.astype("string").str.normalize("NFC")


def backslashed(name: str) -> Column:
    """True for what is left of a CSV value whose quotes were escaped as Spark does by default."""
    return F.col(name).startswith('"') & F.col(name).endswith('"') & F.col(name).contains('\\"')


def prose(name: str) -> Column:
    """A text with Unix line ends and no space around it, or null where that leaves nothing."""
    text = F.btrim(F.regexp_replace(name, r"\r\n?", "\n"), F.lit(" \t\n"))
    return F.nullif(text, F.lit(""))


def position() -> dict[str, Column]:
    """`latitude` and `longitude`, both null unless together they are a position."""
    degrees = {name: number(F.col(name)) for name in ("latitude", "longitude")}
    return {name: F.when(is_position(*degrees.values()), value) for name, value in degrees.items()}


def yes_or_no(name: str) -> Column:
    """True, yes or 1, and false, no or 0. A rating is neither."""
    amount = number(F.col(name))
    return F.coalesce(F.col(name).try_cast("boolean"), F.when(amount.isin(0, 1), amount == 1))


def items(text: Column) -> Column:
    """The items of a list, whether it is JSON, Python's, or has commas, semicolons or bars between them."""
    parts = F.transform(F.split(text, r"[,;|\n]"), lambda part: F.btrim(part, F.lit(" []\"'\r")))
    return F.array_remove(parts, "")


def is_blank(name: str) -> Column:
    """Empty, or what R and pandas write for a missing value."""
    return F.col(name).isNull() | F.lower(name).isin("na", "n/a", "nan", "<na>")


def rating(name: str, scale: tuple[float, float]) -> Column:
    """From 0, the lowest of the scale, to 1. Yes and no are its ends."""
    amount, (lowest, highest) = number(F.col(name)), scale
    answer = F.when(amount.isNull(), F.col(name).try_cast("boolean").cast("double"))
    return F.when(amount.between(lowest, highest), (amount - lowest) / (highest - lowest)).otherwise(answer)


def off_scale(name: str, scale: tuple[float, float], setting: str) -> Column:
    """The fault of a value that is not a `rating`."""
    fault = f"{name} is not from {scale[0]:g} to {scale[1]:g}, which {setting} sets"
    return F.when(~is_blank(name) & rating(name, scale).isNull(), fault)


def resolved(path: Column, in_files: bool) -> Column:
    """A relative path starts at the folder of the file that lists it, or else at the working directory."""
    address = F.replace(F.regexp_replace("source", r"^file:(//)?|[^/]*$", ""), F.lit("+"), F.lit("%2B"))
    folder = F.try_url_decode(address) if in_files else F.lit(f"{Path.cwd()}/")
    relative = F.concat(folder, F.translate(path, "\\", "/"))
    return F.when(path.rlike(rf"^(/|[A-Za-z]:\\|{URI.pattern})"), path).otherwise(relative)
