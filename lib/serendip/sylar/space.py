"""Positions as points and cubes in space, where no date line or pole is special."""

from collections.abc import Sequence

from pyspark.sql import Column
from pyspark.sql import functions as F

from serendip.geography import EARTH_RADIUS_KM

# No axis has as many cubes.
CUBES_PER_AXIS = 2**20


def point_of(whose: str = "") -> list[Column]:
    """x, y and z in km, for the `latitude` and `longitude` whose names start with `whose`."""
    north, east = F.radians(f"{whose}latitude"), F.radians(f"{whose}longitude")
    axes = F.cos(north) * F.cos(east), F.cos(north) * F.sin(east), F.sin(north)
    return [EARTH_RADIUS_KM * axis for axis in axes]


def cube_of(point: Sequence[Column], side_km: float) -> Column:
    """One number for the cube that holds a point, or null without one."""
    x, y, z = (F.floor(axis / side_km) for axis in point)
    return (x * CUBES_PER_AXIS + y) * CUBES_PER_AXIS + z
