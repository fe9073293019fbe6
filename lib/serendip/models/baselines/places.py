"""What the geographic baselines ask about where a region's POIs are."""

import numpy as np
from scipy.sparse import csr_array

from serendip.errors import MissingDataError
from serendip.geography import unit_vectors
from serendip.models.region import Region


def coordinates_of(region: Region) -> np.ndarray:
    if region.coordinates is None:
        raise MissingDataError("This model needs the POIs' coordinates. Add them, or choose another model.")
    return region.coordinates


def points_of(region: Region) -> np.ndarray:
    """Each POI on the unit sphere, or NaN."""
    return unit_vectors(*coordinates_of(region).T)


def is_located(points: np.ndarray) -> np.ndarray:
    return ~np.isnan(points).any(axis=1)


def favourites_first(counts: csr_array, region: Region) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows, POIs and counts of the entries with a position: by row, falling count and the POI's id."""
    entries = counts.tocoo()
    order = np.lexsort((np.argsort(region.id_order)[entries.col], -entries.data, entries.row))
    order = order[is_located(coordinates_of(region))[entries.col[order]]]
    return entries.row[order].astype(np.int64), entries.col[order].astype(np.int64), entries.data[order]
