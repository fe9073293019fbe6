"""When two category names mean the same category, and how many categories there may be."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyspark.sql import Column

# Every executor holds the similarity of each pair of categories.
MAX_CATEGORIES = 2_000

_SPACES = " \t\r\n\u00a0"


def category_key(name: str) -> str:
    """The same for names that differ only in letter case or spacing."""
    return name.translate(str.maketrans("", "", _SPACES)).lower()


def category_key_column(name: Column) -> Column:
    """`category_key` for a Spark column."""
    from pyspark.sql import functions as F

    return F.lower(F.translate(name, _SPACES, ""))
