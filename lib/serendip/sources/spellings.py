"""Gives each category one spelling."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping

from pyspark.sql import DataFrame

from serendip.categories import category_key


def mended(name: str) -> str:
    """Composes accents, and restores the é that Foursquare's dumps lost from Café."""
    return unicodedata.normalize("NFC", re.sub("(?<=[Cc]af)[\x1a\ufffd]+", "é", name)).strip()


def usual_spellings(uses: Mapping[str, int]) -> dict[str, str]:
    """For each spelling, the commonest of those that share its key. The first in code order wins a tie."""
    totals: Counter[str] = Counter()
    for name, count in uses.items():
        totals[mended(name)] += count
    usual: dict[str, str] = {}
    for name in sorted(totals, key=lambda name: (-totals[name], name)):
        usual.setdefault(spelling_key(name), name)
    return {name: usual[spelling_key(name)] for name in uses}


def with_spellings(pois: DataFrame, respelt: Mapping[str, str]) -> DataFrame:
    """Replaces each category that is a key of `respelt` by its value."""
    return pois.replace(list(respelt), list(respelt.values()), ["category"]) if respelt else pois


def spelling_key(name: str) -> str:
    """Full-width letters and a closing full stop make no new category either."""
    return category_key(unicodedata.normalize("NFKC", mended(name))).rstrip(".")
