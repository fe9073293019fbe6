"""Finds the names of places and institutions in texts, as whole words."""

import unicodedata

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

# A longer name is known by this many of its words.
_MAX_WORDS = 10
_NOT_WORDS = r"(?i)(https?://|www\.)\S+|\p{Mn}"
_WORD = r"#?[\p{L}\p{M}\p{N}]+"
_LEGAL_FORM = r"(?i)[\s,]+(inc|ltd|llc|plc|corp|corporation|gmbh|ag)\.?$"
_ACCENTED = "".join(
    letter for letter in map(chr, range(0xC0, 0x180)) if not unicodedata.is_normalized("NFD", letter)
)
_PLAIN = "".join(unicodedata.normalize("NFD", letter)[0] for letter in _ACCENTED)


def short_name(place: str) -> Column:
    """Munich, of "Munich, Germany"."""
    return F.nullif(F.trim(F.regexp_extract(place, r"^[^,(]*", 0)), F.lit(""))


def place_phrase(place: str) -> Column:
    return _phrase(_words(short_name(place)), F.lit(_MAX_WORDS))


def institution_phrase(name: str) -> Column:
    return _phrase(_words(F.regexp_replace(name, _LEGAL_FORM, "")), F.lit(_MAX_WORDS))


def mentions(texts: DataFrame, phrases: DataFrame) -> DataFrame:
    """The `post_id` of each `text` with each `phrase` in it. More phrases make a word cost no more.

    Where a writer uses capitals, one word without any is no name: a nice day is not in Nice.
    """
    words = F.split("phrase", " ")
    openings = phrases.select(words[0].alias("opening"), F.size(words).alias("length")).distinct()
    has_capitals = F.col("text").rlike(r"\p{Lu}").alias("has_capitals")
    onward = (
        texts.select("post_id", has_capitals, _words(F.col("text")).alias("words"))
        .select("*", F.posexplode("words").alias("start", "word"))
        .withColumns(
            {"opening": _plain(F.col("word")), "words": F.slice("words", F.col("start") + 1, _MAX_WORDS)}
        )
    )
    is_ordinary = (F.col("length") == 1) & F.col("has_capitals") & F.col("word").rlike(r"^\p{Ll}+$")
    return (
        onward.join(openings, "opening")
        .where(~is_ordinary)
        .select("post_id", _phrase(F.col("words"), F.col("length")).alias("phrase"))
        .join(phrases, "phrase", "semi")
        .distinct()
    )


def _words(text: Column) -> Column:
    unaccented = F.translate(F.regexp_replace(text, _NOT_WORDS, ""), _ACCENTED, _PLAIN)
    return F.regexp_extract_all(unaccented, F.lit(_WORD), 0)


def _phrase(words: Column, length: Column) -> Column:
    return _plain(F.array_join(F.slice(words, 1, length), " "))


def _plain(text: Column) -> Column:
    return F.lower(F.replace(text, F.lit("#")))
