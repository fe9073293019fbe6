"""Why a story is listed for a place, in a sentence or two."""

from pyspark.sql import Column
from pyspark.sql import functions as F

_USUAL_TERMS = 3


def reason() -> Column:
    """From method, distance_km, location, area and top_terms."""
    distance, method = F.col("distance_km"), F.col("method")
    how_far = (
        F.when(distance < 0.05, "right here")
        .when(distance < 9.95, _said(F.format_number(distance, 1), " km away"))
        .otherwise(_said(F.format_number(distance, 0), " km away"))
    )
    where = F.when(F.col("location").isNull(), _said("It is set ", how_far, ".")).otherwise(
        _said("It names ", F.col("location"), ", ", how_far, ".")
    )
    usual = F.substring_index("top_terms", ", ", _USUAL_TERMS)
    return (
        F.when(method == "ND", where)
        .when(method == "GH", _said("It names ", F.col("area"), ", where this place lies."))
        .when(method == "EA", _said("It tells of an event. ", where))
        .otherwise(_said("Unusual for an area whose usual words are ", usual, ". ", where))
    )


def _said(*parts: str | Column) -> Column:
    """`format_string` would parse its pattern anew for every row."""
    return F.concat(*map(F.lit, parts))
