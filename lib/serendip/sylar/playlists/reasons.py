"""Why a story is in a playlist, in words."""

from pyspark.sql import Column
from pyspark.sql import functions as F

_TIES = {"home": "your home", "current": "where you live", "visited": "a place that you visited"}
_TERMS_SHOWN = 3


def reason() -> Column:
    sentences = F.concat_ws(
        ". ", _setting(), _surprise(), _stance(), F.coalesce("music", F.lit("No track fits"))
    )
    return F.concat(sentences, F.lit("."))


def _setting() -> Column:
    km = F.greatest(F.round("distance_km"), F.lit(1)).cast("int").cast("string")
    tie = F.create_map(*(F.lit(one) for pair in _TIES.items() for one in pair))[F.col("tie")]
    distance = F.concat(km, F.lit(" km "), F.coalesce(F.concat(F.lit("from "), tie), F.lit("away")))
    return (
        F.when(F.col("location").isNull(), F.concat(F.lit("Set "), distance))
        .when(F.col("is_area"), F.concat_ws(", around ", F.concat(F.lit("About "), "location"), tie))
        .otherwise(F.concat(F.lit("About "), "location", F.lit(", "), distance))
    )


def _surprise() -> Column:
    cause = (
        F.when(F.col("tie").isNotNull(), "A surprise from elsewhere")
        .when(F.col("is_serendipitous"), "A surprise that you may well like")
        .otherwise("A surprise, unlike what you have heard")
    )
    return F.when(F.col("is_surprise"), cause)


def _stance() -> Column:
    is_local, is_typical = F.col("is_local"), F.col("is_typical")
    terms = F.nullif(F.array_join(F.slice(F.split("top_terms", ", ?"), 1, _TERMS_SHOWN), ", "), F.lit(""))
    sentence = F.concat_ws(
        "",
        F.when(is_typical, "Typical of its area").otherwise("Unusual for its area"),
        F.concat(F.lit(" ("), terms, F.lit(")")),
        F.when(is_local & ~is_typical, ", for a local").when(~is_local & is_typical, ", for a visitor"),
    )
    return F.when(is_typical.isNotNull() & ~(is_typical & F.col("is_surprise")), sentence)
