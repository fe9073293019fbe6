"""The target places that a location reaches, found by joins on grid cells and on hierarchies."""

from itertools import product

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from serendip.config.content.locality import Thresholds
from serendip.geography import EARTH_RADIUS_KM
from serendip.sylar.space import cube_of, point_of

RULES = ("same place", "near", "within", "near important")
_SAME_KM = 0.1


def distance_km() -> Column:
    """The haversine distance from a location to a target."""
    north, place_north = F.radians("latitude"), F.radians("place_latitude")
    east = F.radians(F.col("place_longitude") - F.col("longitude"))
    haversine = (
        F.sin((place_north - north) / 2) ** 2 + F.cos(north) * F.cos(place_north) * F.sin(east / 2) ** 2
    )
    return 2 * EARTH_RADIUS_KM * F.asin(F.sqrt(F.least(haversine, F.lit(1.0))))


def rule(thresholds: Thresholds) -> Column:
    """The decision of Algorithms 4.1 to 4.5: the number of the first of `RULES` that holds, or null."""
    distance = F.col("distance_km")
    same = (distance <= _SAME_KM) | (F.col("is_area") & (F.col("area") == F.col("hierarchy")))
    decision = F.when(same, 0).when(distance <= thresholds.small_km, 1)
    if thresholds.granularity_gap is not None:
        decision = decision.when(F.col("hierarchy").startswith(F.col("area")), 2)
    if thresholds.large_km is not None:
        decision = decision.when(_important(thresholds) & (distance <= thresholds.large_km), 3)
    return decision


def reach(locations: DataFrame, targets: DataFrame, thresholds: Thresholds) -> DataFrame:
    """The pairs of a location and a target for which a rule holds, with distance_km and rule.

    A target that is both close to an area's point and in the area comes twice.
    """
    small = max(thresholds.small_km, _SAME_KM)
    widest = max(small, thresholds.large_km or 0)
    radius = F.when(_important(thresholds), widest).otherwise(small)
    close = _in_cells(locations, targets, radius, widest).where(distance_km() <= radius)
    pairs = close.unionByName(_in_areas(locations, targets, thresholds))
    return pairs.withColumn("distance_km", distance_km()).withColumn("rule", rule(thresholds))


def _important(thresholds: Thresholds) -> Column:
    return F.col("importance") > thresholds.importance


def _in_areas(locations: DataFrame, targets: DataFrame, thresholds: Thresholds) -> DataFrame:
    """Without the hierarchy rule, an area still reaches the target that is itself."""
    if thresholds.granularity_gap is None:
        return locations.join(targets.where("is_area").withColumn("area", F.col("hierarchy")), "area")
    hierarchy = F.col("hierarchy")
    depths = F.sequence(F.lit(1), F.regexp_count(hierarchy, F.lit("/")))
    around = F.transform(
        depths,
        lambda depth: F.concat(F.call_function("substring_index", hierarchy, F.lit("/"), depth), F.lit("/")),
    )
    return locations.join(targets.where(hierarchy != "").withColumn("area", F.explode(around)), "area")


def _in_cells(locations: DataFrame, targets: DataFrame, radius: Column, widest: float) -> DataFrame:
    """Pairs that may be within `radius`. Cells are cubes in space, where no date line or pole is special.

    A chord is shorter than its arc, so a ball of the radius holds all that is within it on the ground. A cube
    is as wide as the widest ball, so the corners of a ball's box name every cube that the ball touches.
    """
    side = 2.001 * widest
    centre, place = ([F.col(f"{whose}{axis}") for axis in "xyz"] for whose in ("", "place_"))
    corners = [
        cube_of([axis + sign * radius for axis, sign in zip(centre, signs, strict=True)], side)
        for signs in product((-1, 1), repeat=3)
    ]
    touched = _in_space(locations, "").withColumn("cell", F.explode(F.array_distinct(F.array(*corners))))
    placed = _in_space(targets, "place_").withColumn("cell", cube_of(place, side))
    x, y, z = (here - there for here, there in zip(centre, place, strict=True))
    in_ball = x * x + y * y + z * z <= radius * radius + 1e-6
    return touched.join(placed, "cell").where(in_ball).select(*locations.columns, *targets.columns)


def _in_space(rows: DataFrame, whose: str) -> DataFrame:
    return rows.withColumns({whose + name: axis for name, axis in zip("xyz", point_of(whose), strict=True)})
