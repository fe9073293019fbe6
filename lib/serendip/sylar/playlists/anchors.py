"""The points around which a listener's stories are sought, and whether the listener is a local there."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from serendip.sylar.suitability.reaching import distance_km

LIVED_IN = ("home", "current")
_MOST_OWN_PLACES = 20


def anchors_of(stops: DataFrame, profiles: DataFrame, local_km: float) -> DataFrame:
    """The `stops` with `is_local`, and the listener's own places that the route does not pass.

    An own place has its kind as `tie`, a `stop` below 0 and no `km`.
    """
    own = profiles.where(F.col("kind").isin(*LIVED_IN, "visited") & F.col("latitude").isNotNull()).select(
        "user_id",
        F.col("kind").alias("tie"),
        F.col("tie").isin(*LIVED_IN).alias("is_local"),
        *(F.col(name).alias(f"place_{name}") for name in ("latitude", "longitude")),
    )
    passed = stops.join(own, "user_id").where(distance_km() <= local_km)
    at_home = passed.groupBy("user_id", "stop").agg(F.bool_or("is_local").alias("is_local"))
    on_the_way = stops.join(at_home, ["user_id", "stop"], "left").fillna(False, "is_local")

    position = ["place_latitude", "place_longitude"]
    lived_in_first = Window.partitionBy("user_id").orderBy(F.desc("is_local"), "tie", *position)
    elsewhere = (
        own.join(stops, "user_id", "semi")
        .join(passed.select("user_id", *position), ["user_id", *position], "anti")
        .withColumn("stop", -F.row_number().over(lived_in_first))
        .where(F.col("stop") >= -_MOST_OWN_PLACES)
        .withColumnsRenamed({name: name.removeprefix("place_") for name in position})
    )
    return on_the_way.unionByName(elsewhere, allowMissingColumns=True)
