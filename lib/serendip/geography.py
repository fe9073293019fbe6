"""Positions as points on the unit sphere, where the date line and the poles are not special."""

import numpy as np

EARTH_RADIUS_KM = 6371.0088


def unit_vectors(latitudes: np.ndarray, longitudes: np.ndarray) -> np.ndarray:
    north, east = np.radians(latitudes), np.radians(longitudes)
    return np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])


def chord_of(km: float) -> float:
    """The straight line between two points that are `km` apart along a great circle."""
    return 2 * np.sin(min(km / EARTH_RADIUS_KM, np.pi) / 2)


def km_of(chords: np.ndarray) -> np.ndarray:
    """The great-circle distances between points that are `chords` apart in a straight line."""
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(chords / 2, 1.0))


def degrees_of(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The latitudes and longitudes at which vectors of any length point."""
    x, y, z = points.T
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))
