"""Positions as points on the unit sphere, where the date line and the poles are not special."""

import numpy as np

EARTH_RADIUS_KM = 6371.0088


def unit_vectors(latitudes: np.ndarray, longitudes: np.ndarray) -> np.ndarray:
    north, east = np.radians(latitudes), np.radians(longitudes)
    return np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
