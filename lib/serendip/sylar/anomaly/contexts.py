"""The contexts in which tracks are heard: squares of the map, and modes."""

from math import degrees

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from serendip.config.content.anomaly import AnomalySettings
from serendip.geography import EARTH_RADIUS_KM

CONTEXT = ("context", "latitude", "longitude")


def in_contexts(listens: DataFrame, place_km: float) -> DataFrame:
    """`user_id`, `track_id`, `plays` and `CONTEXT`: a row for a listen's place, and one for its mode."""
    latitude, longitude = _centre(place_km)
    who = ("user_id", "track_id", "plays")
    places = (
        listens.dropna(subset=["latitude", "longitude"])
        .select(*who, latitude.alias("latitude"), longitude.alias("longitude"))
        .withColumn(
            "context", F.concat_ws("", F.lit("around "), _text("latitude"), F.lit(", "), _text("longitude"))
        )
    )
    modes = listens.dropna(subset="mode").select(
        *who, F.concat(F.lit("in the mode "), "mode").alias("context")
    )
    return places.unionByName(modes, allowMissingColumns=True)


def shared_tracks(heard: DataFrame, settings: AnomalySettings) -> DataFrame:
    """`CONTEXT`, `track_id` and `listeners`, where so many heard the track there that it points at nobody."""
    return (
        heard.groupBy(*CONTEXT, "track_id")
        .agg(F.count_distinct("user_id").alias("listeners"))
        .where(F.col("listeners") >= settings.min_listeners)
    )


def main_contexts(heard: DataFrame, among: DataFrame) -> DataFrame:
    """`user_id`, and the `context` in which they played the most, `among` those given."""
    plays = (
        heard.join(among, "context", "semi").groupBy("user_id", "context").agg(F.sum("plays").alias("plays"))
    )
    return plays.groupBy("user_id").agg(
        F.min(F.struct(-F.col("plays"), "context"))["context"].alias("context")
    )


def _centre(place_km: float) -> tuple[Column, Column]:
    """The middle of the square. Rows nearer a pole have fewer squares, so that all are about as wide."""
    rows = round(180 / degrees(place_km / EARTH_RADIUS_KM))
    latitude = _middle(F.col("latitude"), 180, F.lit(rows))
    longitude = _middle(F.col("longitude"), 360, F.ceil(2 * rows * F.cos(F.radians(latitude))))
    return F.round(latitude, 4), F.round(longitude, 4)


def _middle(angle: Column, span: int, parts: Column) -> Column:
    part = F.least(F.floor((angle / span + 0.5) * parts), parts - 1)
    return ((part + 0.5) / parts - 0.5) * span


def _text(angle: str) -> Column:
    """The same in every locale, and never with an exponent."""
    return F.col(angle).cast("decimal(7,4)").cast("string")
