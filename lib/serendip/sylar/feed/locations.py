"""The relevant locations L_r of 6.6.3.1: a user's own places, and friends' places near them."""

import math

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.content.feed import FeedSettings
from serendip.geography import EARTH_RADIUS_KM
from serendip.sylar.feed.scores import place_score
from serendip.sylar.suitability.reaching import distance_km
from serendip.warehouse.content.feed import PLACE_KINDS, RELEVANT_LOCATIONS

_LOCATION = ("name", "latitude", "longitude")


def distances(profiles: DataFrame, friends: DataFrame, km: float) -> DataFrame:
    """Rows like `relevant_locations`, for each location and each of the user's own places within `km` of it.

    `friends` lists each friendship from both sides.
    """
    places = profiles.where(F.col("kind").isin(*PLACE_KINDS)).dropna(subset=["latitude", "longitude"])
    theirs = friends.join(places.select(F.col("user_id").alias("friend_id"), *_LOCATION), "friend_id")
    every = theirs.unionByName(places.select("user_id", *_LOCATION), allowMissingColumns=True)
    own = places.withColumnsRenamed(
        {"name": "own_place", "latitude": "place_latitude", "longitude": "place_longitude"}
    )
    pairs = within(every, own, km).withColumn("distance_km", distance_km())
    return pairs.select(*RELEVANT_LOCATIONS.columns)


def relevant_locations(distances: DataFrame, settings: FeedSettings) -> DataFrame:
    """Eq. 6.6: each location with the nearest of the user's own places, if that is within the threshold.

    Of equally near places, that with the greatest weight counts.
    """
    weight = place_score(F.col("kind"), F.lit(0), settings)
    nearest = Window.partitionBy("user_id", *_LOCATION).orderBy(
        "distance_km", weight.desc(), "kind", "own_place", F.asc_nulls_first("friend_id")
    )
    return (
        distances.where(F.col("distance_km") <= settings.nearby_km)
        .withColumn("nearness", F.row_number().over(nearest))
        .where("nearness = 1")
        .select(*RELEVANT_LOCATIONS.columns)
    )


def within(rows: DataFrame, places: DataFrame, km: float) -> DataFrame:
    """Joins one user's `rows` and `places` that are at most `km` apart. The latter's axes start with place_.

    A band of latitude is as high as a circle is wide, so a circle's two ends name every band that it touches.
    """
    radius = math.degrees(max(km, 1) / EARTH_RADIUS_KM) * 1.001

    def band(latitude: Column) -> Column:
        return F.floor(latitude / (2 * radius))

    ends = (band(F.col("place_latitude") + side * radius) for side in (-1, 1))
    touched = places.withColumn("band", F.explode(F.sequence(*ends)))
    pairs = rows.withColumn("band", band(F.col("latitude"))).join(touched, ["user_id", "band"])
    return pairs.where(distance_km() <= km).drop("band")
