"""Builds the region that models learn from, out of the tables that a block was sent."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from serendip.config import Settings
from serendip.graph.similarity import CategorySimilarity
from serendip.models.compiled import kernel
from serendip.models.region import NO_CATEGORY, History
from serendip.scoring.numbering import (
    UNKNOWN,
    Numbered,
    category_rows,
    in_order_of_time,
    inverse,
    number_region,
    numbers_of,
)
from serendip.warehouse.dictionaries import with_dictionaries

_MINUTES_PER_DEGREE = 4


def training_region(
    tables: Mapping[str, pa.Table], similarity: CategorySimilarity, settings: Settings
) -> Numbered | None:
    """None where nobody has a check-in. A user without one must not count among the region's users."""
    counts = tables["counts"].select([0, 1, 2]).rename_columns(["user_id", "poi_id", "checkins"])
    visited = counts["checkins"].to_numpy() > 0
    if not visited.any():
        return None
    counts = counts if visited.all() else with_dictionaries(counts.filter(visited))
    numbered = number_region(counts, tables.get("pois"), similarity, settings)
    coordinates = _coordinates(numbered.details)
    region = replace(
        numbered.region,
        coordinates=coordinates,
        history=_history(tables["checkins"], numbered, coordinates) if "checkins" in tables else None,
        tastes=_tastes(tables["tastes"], numbered, similarity) if "tastes" in tables else None,
    )
    return replace(numbered, region=region)


def _coordinates(details: pa.Table) -> np.ndarray | None:
    if "latitude" not in details.column_names:
        return None
    return np.column_stack([details[name].to_numpy() for name in ("latitude", "longitude")])


def _history(checkins: pa.Table, numbered: Numbered, coordinates: np.ndarray | None) -> History | None:
    if checkins["timestamp"].null_count:
        return None
    users, pois = (
        numbers_of(checkins["user_id"], numbered.user_ids),
        numbers_of(checkins["poi_id"], numbered.poi_ids),
    )
    times, matrix = checkins["timestamp"].cast(pa.int64()).to_numpy(), numbered.region.matrix
    rows = np.flatnonzero((users != UNKNOWN) & (pois != UNKNOWN))
    rows = rows[in_order_of_time(users[rows], times[rows], inverse(numbered.region.id_order)[pois[rows]])]
    rows = rows[
        _is_counted(users[rows], pois[rows], matrix.indptr, matrix.indices, matrix.data, matrix.shape[1])
    ]
    seconds = times[rows] // 10**6
    offsets = checkins["utc_offset_minutes"].fill_null(_solar_offset(coordinates)).to_numpy()[rows]
    return History(users[rows], pois[rows], seconds, seconds + 60 * offsets.astype(np.int64))


@kernel
def _is_counted(
    users: np.ndarray,
    pois: np.ndarray,
    starts: np.ndarray,
    own: np.ndarray,
    counts: np.ndarray,
    poi_count: int,
) -> np.ndarray:
    """Whether each check-in is among the earliest of its pair, as many as the sparse matrix counts."""
    left, counted = np.zeros(poi_count, np.int64), np.zeros(len(users), np.bool_)
    for row, user in enumerate(users):
        if row == 0 or user != users[row - 1]:
            for cell in range(starts[user], starts[user + 1]):
                left[own[cell]] = counts[cell]
        counted[row] = left[pois[row]] > 0
        left[pois[row]] -= counted[row]
    return counted


def _solar_offset(coordinates: np.ndarray | None) -> int:
    """Stands in for an unknown offset from UTC, in minutes: the sun's time in the middle of the region."""
    if coordinates is None or np.isnan(coordinates[:, 1]).all():
        return 0
    return 60 * round(np.nanmedian(coordinates[:, 1]) * _MINUTES_PER_DEGREE / 60)


def _tastes(tastes: pa.Table, numbered: Numbered, similarity: CategorySimilarity) -> csr_array:
    users, categories = (
        numbers_of(tastes["user_id"], numbered.user_ids),
        category_rows(tastes["category"], similarity),
    )
    known = (users != UNKNOWN) & (categories != NO_CATEGORY)
    shape = (len(numbered.user_ids), len(similarity.matrix))
    return csr_array((tastes["pois"].to_numpy()[known], (users[known], categories[known])), shape=shape)
