"""Where documents lie, and which identity a point belongs to."""

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from serendip.sylar.geotagging.places import GUESS
from serendip.sylar.synthesis.areas import positions_of, with_nearest_area

POSITION = ("latitude", "longitude")
_COUNTY, _TOWN = 4, 5


def document_positions(documents: DataFrame, toponyms: DataFrame | None) -> DataFrame:
    """`doc_id` and one position: its own, or else the most named of its towns, or of its smallest areas."""
    finest = None if toponyms is None else _finest(toponyms, _TOWN)
    return positions_of(documents, finest).withColumnRenamed("id", "doc_id")


def document_locations(documents: DataFrame, toponyms: DataFrame | None) -> DataFrame:
    """`doc_id`, a position and its `location`, a name that is null for the document's own coordinates.

    The middle of a state or a country is near nothing in particular, so it counts only where the document
    names nothing smaller.
    """
    own = documents.dropna(subset=list(POSITION))
    own = own.select("doc_id", *POSITION, F.lit(None).cast("string").alias("location"))
    if toponyms is None:
        return own
    named = _finest(toponyms, _COUNTY).groupBy("doc_id", *POSITION).agg(F.min("name").alias("location"))
    return own.unionByName(named)


def with_nearest_identity(points: DataFrame, identities: DataFrame | pa.Table) -> DataFrame:
    """Adds `identity_id` and `identity_distance_km` to rows with `latitude` and `longitude`.

    Rows without a position are left out, and so are all if there is no identity.
    """
    centres = identities.select(["identity_id", *POSITION])
    areas = centres if isinstance(centres, pa.Table) else centres.toArrow()
    added = {"area_id": "identity_id", "area_distance_km": "identity_distance_km"}
    # The points may already have their areas for music.
    aside = {name: f"own_{name}" for name in added}
    found = with_nearest_area(
        points.drop(*added.values()).withColumnsRenamed(aside), areas.rename_columns(["area_id", *POSITION])
    )
    return found.withColumnsRenamed(added).withColumnsRenamed({new: old for old, new in aside.items()})


def _finest(toponyms: DataFrame, enough: int) -> DataFrame:
    """Each document's mentions of its finest granularity. All from `enough` on count as one."""
    level = F.least("granularity", F.lit(enough))
    return (
        toponyms.where(F.col("kind") != GUESS)
        .withColumn("is_finest", level == F.max(level).over(Window.partitionBy("doc_id")))
        .where("is_finest")
    )
