"""Turns a region's rows, whose text columns are Arrow dictionaries, into the arrays that models see."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from serendip.categories import category_key
from serendip.config import Settings
from serendip.graph.similarity import CategorySimilarity
from serendip.models.region import NO_CATEGORY, Region

UNKNOWN = -1


@dataclass(frozen=True)
class Numbered:
    """A region, and the ids and `details` behind its numbers. `cells` numbers the incidence's rows."""

    region: Region
    user_ids: pa.Array
    poi_ids: pa.Array
    details: pa.Table
    cells: tuple[np.ndarray, np.ndarray]

    def matrix_of(self, values: np.ndarray) -> csr_array:
        """A value for each incidence row, by user and POI."""
        return _sparse(values, self.cells, self.region.matrix.shape)


def number_region(
    incidence: pa.Table, pois: pa.Table | None, similarity: CategorySimilarity, settings: Settings
) -> Numbered:
    """Numbers depend on ids and counts alone, never on the order of the rows."""
    users, places = incidence["user_id"].chunk(0), incidence["poi_id"].chunk(0)
    checkins = incidence["checkins"].to_numpy().astype(np.int64)
    user_order = pc.sort_indices(users.dictionary).to_numpy()
    by_id = pc.sort_indices(places.dictionary).to_numpy()
    totals = np.bincount(places.indices.to_numpy(), weights=checkins)
    poi_order = by_id[np.argsort(-totals[by_id], kind="stable")]
    poi_numbers = inverse(poi_order)

    cells = (inverse(user_order)[users.indices.to_numpy()], poi_numbers[places.indices.to_numpy()])
    matrix = _sparse(checkins, cells, (len(user_order), len(poi_order)))
    poi_ids = places.dictionary.take(poi_order)
    details = _details(pois, poi_ids)
    categories = category_rows(details["category"], similarity)
    excluded = _is_excluded(details["category"], settings.privacy.exclude_categories)
    visitors = np.bincount(matrix.indices, minlength=len(poi_ids))
    allowed = (visitors >= settings.privacy.min_visitors) & ~excluded
    region = Region(
        matrix,
        allowed,
        poi_numbers[by_id],
        categories,
        similarity.matrix,
        settings.alpha,
        fallback=settings.fallback,
    )
    return Numbered(region, users.dictionary.take(user_order), poi_ids, details, cells)


def numbers_of(column: pa.ChunkedArray, ids: pa.Array) -> np.ndarray:
    """The position in `ids` of each value of a dictionary column, or `UNKNOWN`."""
    values = column.chunk(0)
    return pc.index_in(values.dictionary, ids).fill_null(UNKNOWN).to_numpy()[values.indices.to_numpy()]


def category_rows(categories: pa.ChunkedArray, similarity: CategorySimilarity) -> np.ndarray:
    """The row in the similarity matrix of each value of a dictionary column."""
    rows = _by_category(categories, lambda key: similarity.rows.get(key, NO_CATEGORY), NO_CATEGORY)
    return rows.astype(np.int32)


def in_order_of_time(users: np.ndarray, times: np.ndarray, pois: np.ndarray) -> np.ndarray:
    """The order of check-ins by user, then time, then POI."""
    history = pa.table({"user": users, "time": times, "poi": pois})
    return pc.sort_indices(history, [(name, "ascending") for name in history.column_names]).to_numpy()


def _sparse(values: np.ndarray, cells: tuple[np.ndarray, np.ndarray], shape: tuple[int, int]) -> csr_array:
    kept = np.flatnonzero(values)
    return csr_array((values[kept], (cells[0][kept], cells[1][kept])), shape=shape)


def inverse(order: np.ndarray) -> np.ndarray:
    positions = np.empty(len(order), np.int32)
    positions[order] = np.arange(len(order), dtype=np.int32)
    return positions


def _details(pois: pa.Table | None, poi_ids: pa.Array) -> pa.Table:
    if pois is None:
        return pa.table({"category": pa.nulls(len(poi_ids), pa.string()).dictionary_encode()})
    numbers = numbers_of(pois["poi_id"], poi_ids)
    rows = np.full(len(poi_ids), UNKNOWN)
    rows[numbers[numbers != UNKNOWN]] = np.flatnonzero(numbers != UNKNOWN)
    return pois.drop_columns("poi_id").take(pa.array(rows, mask=rows == UNKNOWN))


def _is_excluded(categories: pa.ChunkedArray, exclude: tuple[str, ...]) -> np.ndarray:
    banned = set(map(category_key, exclude))
    return _by_category(categories, banned.__contains__, False)


def _by_category(categories: pa.ChunkedArray, value_of: Callable[[str], int], without: int) -> np.ndarray:
    column = categories.chunk(0)
    values = [value_of(category_key(name)) for name in column.dictionary.to_pylist()]
    return np.array([*values, without])[column.indices.fill_null(len(values)).to_numpy()]
