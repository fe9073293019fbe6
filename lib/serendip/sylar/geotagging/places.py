"""What is known of a place: its kind, granularity (Table 6.1), hierarchy (6.1.2) and importance (4.1.2).

A hierarchy is the codes of the areas around a place, from its continent down, each followed by a slash:
`NA/US/TX/277/`. An area's ends with its own code, so a place lies in an area if it starts with the area's.
"""

import numpy as np
import pyarrow as pa

AREAS = ("continent", "country", "state", "county", "district")
KINDS = (*AREAS, "town", "region", "feature")
GUESS = "guess"

# `names` are what a place is usually called. `aliases` may also mean it.
PLACES = pa.schema(
    {
        "geonames_id": pa.int64(),
        "name": pa.string(),
        "kind": pa.string(),
        "granularity": pa.int32(),
        "hierarchy": pa.string(),
        "latitude": pa.float64(),
        "longitude": pa.float64(),
        "population": pa.int64(),
        "names": pa.list_(pa.string()),
        "aliases": pa.list_(pa.string()),
    }
)

_BY_CODE = {
    "CONT": ("continent", 1),
    **dict.fromkeys(("PCLI", "PCLS", "PCL", "PCLD", "PCLF", "PCLIX"), ("country", 2)),
    "ADM1": ("state", 3),
    "ADM2": ("county", 4),
    "ADM3": ("district", 5),
    "ADM4": ("district", 6),
    **dict.fromkeys(("ADM5", "ADMD"), ("feature", 6)),
    **dict.fromkeys(("PPLA", "PPLC"), ("town", 6)),
    "PPLA2": ("town", 7),
    "PPLA4": ("town", 9),
    **dict.fromkeys(("RGN", "OCN", "SEA"), ("region", 3)),
}
_BY_CLASS = {"P": ("town", 8), "R": ("feature", 10), "S": ("feature", 10)}


def classified(feature_class: str, feature_code: str) -> tuple[str, int]:
    """The kind and granularity of a GeoNames feature."""
    return _BY_CODE.get(feature_code) or _BY_CLASS.get(feature_class, ("feature", 8))


def town_granularity(population: int) -> int:
    """Without a feature code, size stands in for being the seat of a state or a county."""
    return 6 if population >= 250_000 else 7 if population >= 25_000 else 8


def importance(alternate_names: int, population: int, important_names: int) -> float:
    """From 0 to 1. `important_names` alternate names alone reach 0.6, the threshold of Table 6.3."""
    return 0.6 * min(alternate_names / important_names, 1) + 0.4 * min(population / 1_000_000, 1)


def hierarchy_of(*codes: str | None) -> str:
    """The hierarchy as far as its codes are known. GeoNames writes 00 for none."""
    known = next((level for level, code in enumerate(codes) if code in (None, "", "00")), len(codes))
    return "".join(f"{code}/" for code in codes[:known])


def enclosing(hierarchy: str) -> list[str]:
    """The hierarchies of the areas around a place, from its continent down."""
    return [hierarchy[: end + 1] for end, character in enumerate(hierarchy) if character == "/"]


def position(direction: np.ndarray) -> dict[str, float]:
    """Where a sum of unit vectors points."""
    x, y, z = direction
    latitude, longitude = np.degrees([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]).round(5).tolist()
    return {"latitude": latitude, "longitude": longitude}


def area(hierarchy: str, names: list[str], latitude: float, longitude: float) -> dict:
    """A row of `PLACES` for the area with this hierarchy, under the first of its names."""
    granularity = hierarchy.count("/")
    return {
        "name": names[0],
        "kind": AREAS[granularity - 1],
        "granularity": granularity,
        "hierarchy": hierarchy,
        "latitude": latitude,
        "longitude": longitude,
        "names": names,
    }
