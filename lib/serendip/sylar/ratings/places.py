"""Places as cubes in space, and the ratings around each."""

from itertools import product

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.content.ratings import RatingSettings
from serendip.sylar.ratings.answering import Role
from serendip.sylar.space import CUBES_PER_AXIS, cube_of, point_of

_CUBES_IN_RADIUS = 4
_AROUND = [
    (x * CUBES_PER_AXIS + y) * CUBES_PER_AXIS + z
    for x, y, z in product(range(-_CUBES_IN_RADIUS, _CUBES_IN_RADIUS + 1), repeat=3)
    if x * x + y * y + z * z <= _CUBES_IN_RADIUS**2
]


def place(settings: RatingSettings, whose: str = "") -> Column:
    return cube_of(point_of(whose), settings.radius_km / _CUBES_IN_RADIUS)


def chance(seed: int, *keys: str | Column) -> Column:
    """From 0 to 1, as good as random, and decided by the seed and the keys."""
    return F.pmod(F.xxhash64(F.lit(seed), *keys), F.lit(2**40)) / 2**40


def ratings_around(places: DataFrame, heard: DataFrame, settings: RatingSettings) -> DataFrame:
    """For each `place` and `role`, a sample of about `place_ratings` ratings within the radius.

    The sample is blind to the ratings' values, so it tells nothing of one that is held out.
    """
    given, about = place(settings), F.coalesce(place(settings, "doc_"), place(settings))
    cubes = F.create_map(F.lit(Role.ABOUT_PLACE.value), about, F.lit(Role.GIVEN_AT_PLACE.value), given)
    draw = chance(settings.seed, "user_id", "doc_id").alias("draw")
    ratings = heard.where(F.col("rating").isNotNull()).select(
        "user_id", "doc_id", "rating", draw, F.explode(cubes).alias("role", "cube")
    )
    steps = F.explode(F.from_json(F.lit(str(_AROUND)), "array<bigint>")).alias("step")
    reached = (
        places.select("place", "role", steps)
        .select("place", "role", (F.col("place") + F.col("step")).alias("cube"))
        .join(ratings.groupBy("role", "cube").count(), ["role", "cube"])
    )
    share = settings.place_ratings / F.sum("count").over(Window.partitionBy("place", "role"))
    sampled = ratings.join(reached.withColumn("share", share), ["role", "cube"])
    return sampled.where(F.col("draw") < F.col("share")).select(
        "place", "role", "user_id", "doc_id", "rating"
    )
