"""Says where an annotated point lies, from GeoNames' files and not from the gazetteer being scored."""

import json
from functools import cache

import numpy as np
import pandas as pd
from news import CONTENT
from scipy.spatial import KDTree

from serendip.geography import km_of, unit_vectors

GEONAMES = CONTENT / "geonames"
_TEXT = {"sep": "\t", "header": None, "keep_default_na": False, "quoting": 3, "dtype": str}


def kilometres(
    north: np.ndarray, east: np.ndarray, other_north: np.ndarray, other_east: np.ndarray
) -> np.ndarray:
    chords = np.linalg.norm(unit_vectors(north, east) - unit_vectors(other_north, other_east), axis=1)
    return km_of(chords)


@cache
def areas_around(latitude: float, longitude: float) -> set[str]:
    """The hierarchies of the point's continent, country and state.

    The country is the one whose outline holds the point, so a point at sea is in none. There are no outlines
    of states: the state is that of the nearest town of 5,000, if that is in the same country or within 25 km.
    """
    areas = set()
    for country, edges in _outlines():
        if _inside(edges, longitude, latitude):
            areas |= {country[:3], country}
    towns, tree = _towns()
    chord, nearest = tree.query(unit_vectors(np.array([latitude]), np.array([longitude]))[0])
    state = towns[nearest]
    # The outlines are coarse, and leave many a port in the sea.
    if state[:6] in areas or (not areas and km_of(chord) < 25):
        areas |= {state[:3], state[:6], state}
    return areas


def _inside(edges: np.ndarray, x: float, y: float) -> bool:
    x0, y0, x1, y1 = edges[(edges[:, 1] > y) != (edges[:, 3] > y)].T
    return bool(np.count_nonzero(x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)) % 2)


@cache
def _countries() -> pd.DataFrame:
    rows = [line.split("\t") for line in (GEONAMES / "countryInfo.txt").read_text().splitlines()]
    countries = [
        (row[0], row[16], f"{row[8]}/{row[0]}/") for row in rows if len(row[0]) == 2 and len(row) > 16
    ]
    return pd.DataFrame(countries, columns=["code", "id", "hierarchy"])


@cache
def _outlines() -> list[tuple[str, np.ndarray]]:
    hierarchies = _countries().set_index("id").hierarchy
    outlines = []
    for number, text in pd.read_csv(
        GEONAMES / "shapes_simplified_low.txt.gz", skiprows=1, **_TEXT
    ).to_numpy():
        shape = json.loads(text)
        polygons = shape["coordinates"] if shape["type"] == "MultiPolygon" else [shape["coordinates"]]
        if number in hierarchies:
            edges = [np.hstack([ring[:-1], ring[1:]]) for rings in polygons for ring in rings]
            outlines.append((hierarchies[number], np.vstack(edges)))
    return outlines


@cache
def _towns() -> tuple[list[str], KDTree]:
    towns = pd.read_csv(GEONAMES / "cities5000_2018.zip", usecols=[4, 5, 8, 10], **_TEXT)
    states = towns[8].map(_countries().set_index("code").hierarchy).fillna("") + towns[10] + "/"
    return states.tolist(), KDTree(unit_vectors(towns[4].astype(float), towns[5].astype(float)))
