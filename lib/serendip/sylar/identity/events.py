"""Section 6.5.1.2: a document describes an event if it has one of some keywords."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column
from pyspark.sql import functions as F

from serendip.errors import SettingsError
from serendip.sylar.terms import words_of


def keyword_stems(keywords: Sequence[str]) -> list[str]:
    """Raises `SettingsError` for a keyword that no text's terms could match."""
    stems = []
    for keyword in keywords:
        words = words_of(pa.array([keyword]))
        if words.spellings.to_pylist() != [keyword.strip().lower()]:
            raise SettingsError(
                f"identity.event_keywords has {keyword!r}, which cannot be looked for. Give a list of single "
                "words of letters, and no English stop word."
            )
        stems += words.stems.to_pylist()
    return stems


def is_event(stems: Sequence[str], terms: pa.Table) -> Column:
    """Whether the column `terms` has one of the stems."""
    numbers = terms["term"].filter(pc.is_in(terms["stem"], pa.array(stems, pa.string())))
    return F.arrays_overlap("terms", F.lit(numbers.to_pylist()).cast("array<int>"))
