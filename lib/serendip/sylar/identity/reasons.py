"""Why a story is listed for a place, in a sentence or two."""

from pyspark.sql import Column
from pyspark.sql import functions as F

_USUAL_TERMS = 3


def reason() -> Column:
    """From method, distance_km, location, area and top_terms."""
    distance, method = F.col("distance_km"), F.col("method")
    how_far = (
        F.when(distance < 0.05, "right here")
        .when(distance < 9.95, F.concat(F.format_number(distance, 1), F.lit(" km away")))
        .otherwise(F.concat(F.format_number(distance, 0), F.lit(" km away")))
    )
    where = F.when(F.col("location").isNull(), F.format_string("It is set %s.", how_far)).otherwise(
        F.format_string("It names %s, %s.", "location", how_far)
    )
    usual = F.substring_index("top_terms", ", ", _USUAL_TERMS)
    return (
        F.when(method == "ND", where)
        .when(method == "GH", F.format_string("It names %s, where this place lies.", "area"))
        .when(method == "EA", F.format_string("It tells of an event. %s", where))
        .otherwise(F.format_string("Unusual for an area whose usual words are %s. %s", usual, where))
    )
