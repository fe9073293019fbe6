"""Places and an index of their names, as Arrow tables that can be mapped from disk."""

from bisect import bisect_left, bisect_right
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from serendip.geography import EARTH_RADIUS_KM, unit_vectors
from serendip.sylar.geotagging.names import Variant, key_of, variants
from serendip.sylar.geotagging.places import AREAS, KINDS, enclosing

if TYPE_CHECKING:
    from scipy.spatial import KDTree

LEVELS = 4
TOWN = KINDS.index("town")
MAX_NAMESAKES = 100
_AT_ONCE = 100_000
# Farther than this from any town, a position is at sea or in a part of the world that the gazetteer lacks.
_HINTERLAND_KM = 250


class Namesakes(NamedTuple):
    """The rows of the places that a phrase may mean, the most populous first."""

    key: str
    rows: np.ndarray
    by_alias: np.ndarray
    exact: bool


class Gazetteer:
    """`places` has a row a place. `index` has a row a name, in the order of the keys.

    `areas` numbers the continent, country, state and county around each place, with -1 for none.
    `inhabitants` is the population of each of those.
    """

    def __init__(self, places: pa.Table, index: pa.Table) -> None:
        self.places, self.index = places, index
        self.kind, self.population, self.alternate_names = (
            places[name].to_numpy() for name in ("kind_number", "population", "alternate_names")
        )
        self.points, self.areas, self.inhabitants = (
            places[name].chunk(0).values.to_numpy().reshape(len(places), -1)
            for name in ("point", "areas", "inhabitants")
        )
        self._keys = index["key"].chunk(0)
        self._rows, self._by_alias = (index[name].to_numpy() for name in ("row", "by_alias"))
        self.namesakes = lru_cache(maxsize=100_000)(self._namesakes)
        self.place = lru_cache(maxsize=100_000)(self._place)

    @classmethod
    def of(cls, places: pa.Table) -> "Gazetteer":
        """Indexes a table with the schema `PLACES`."""
        kind = pc.index_in(places["kind"], pa.array(KINDS)).to_numpy()
        population = places["population"].fill_null(0).to_numpy()
        areas = _area_numbers(places["hierarchy"].combine_chunks())
        inhabitants = _inhabitants(areas, kind, population)
        own = inhabitants[np.arange(len(kind)), kind.clip(max=LEVELS - 1)]
        population = np.where(kind < LEVELS, own, population).astype(np.int64)
        points = unit_vectors(places["latitude"].to_numpy(), places["longitude"].to_numpy())
        described = places.drop_columns(["population", "names", "aliases"])
        columns = {
            **dict(zip(described.column_names, described.columns, strict=True)),
            "kind_number": kind,
            "population": population,
            "alternate_names": pc.list_value_length(places["aliases"]).fill_null(0),
            **{
                name: pa.FixedSizeListArray.from_arrays(matrix.ravel(), matrix.shape[1])
                for name, matrix in {"point": points, "areas": areas, "inhabitants": inhabitants}.items()
            },
        }
        return cls(pa.table(columns).combine_chunks(), _name_index(places, population))

    def is_area(self, rows: np.ndarray) -> np.ndarray:
        return self.kind[rows] < len(AREAS)

    def encloses(self, outer: np.ndarray, inner: np.ndarray) -> np.ndarray:
        """Whether each of `outer` (across) is a county or more, with each of `inner` (down) in it."""
        level = self.kind[outer].clip(max=LEVELS - 1)
        around = self.areas[inner][:, level] == self.areas[outer, level]
        return around & (self.kind[outer] < LEVELS) & (self.kind[inner, None] > self.kind[outer])

    def nearest_towns(self, points: np.ndarray) -> np.ndarray:
        """The row of the town nearest each of these unit vectors, or -1 where none is near."""
        towns, tree = self._towns
        _, nearest = tree.query(points, distance_upper_bound=_HINTERLAND_KM / EARTH_RADIUS_KM)
        return np.append(towns, -1)[nearest]

    @cached_property
    def _towns(self) -> tuple[np.ndarray, "KDTree"]:
        from scipy.spatial import KDTree

        towns = np.flatnonzero(self.kind == TOWN)
        return towns, KDTree(self.points[towns], balanced_tree=False)

    def _place(self, row: int) -> dict[str, Any]:
        return self.places.slice(row, 1).drop_columns(["point", "areas", "inhabitants"]).to_pylist()[0]

    def _namesakes(self, phrase: str) -> Namesakes | None:
        for looseness, group in enumerate(filter(None, variants(phrase))):
            found = self._called(group, exact=looseness < 2)
            if found:
                return found
        return None

    def knows(self, name: str) -> bool:
        """Whether any place has this very name."""
        return bool(self._entries(key_of(name)))

    def _entries(self, key: str) -> range:
        first = last = bisect_left(self._keys, key, key=pa.LargeStringScalar.as_py)
        if first < len(self._keys) and self._keys[first].as_py() == key:
            last = bisect_right(self._keys, key, first, key=pa.LargeStringScalar.as_py)
        return range(first, last)

    def _called(self, group: list[Variant], exact: bool) -> Namesakes | None:
        for name, kinds in group:
            entries = np.array(self._entries(key := key_of(name)), int)
            fits = np.array([kind in kinds for kind in KINDS])[self.kind[self._rows[entries]]]
            if len(entries := entries[fits][:MAX_NAMESAKES]):
                rows = self._rows[entries]
                return Namesakes(key, rows, (self._by_alias[entries] > 0) | self._eclipsed(rows), exact)
        return None

    def _eclipsed(self, rows: np.ndarray) -> np.ndarray:
        """Areas that are named after their main city, which the bare name usually means."""
        towns, divisions = rows[self.kind[rows] == TOWN], self.kind[rows] > KINDS.index("country")
        main = self.population[towns, None] > self.population[rows] / 5
        return divisions & (self.encloses(rows, towns) & main).any(axis=0)


def _area_numbers(hierarchies: pa.Array) -> np.ndarray:
    distinct = hierarchies.dictionary_encode()
    numbers: dict[str, int] = {}
    areas = np.full((len(distinct.dictionary), LEVELS), -1, np.int32)
    for row, hierarchy in enumerate(distinct.dictionary.to_pylist()):
        around = [numbers.setdefault(area, len(numbers)) for area in enclosing(hierarchy)[:LEVELS]]
        areas[row, : len(around)] = around
    return areas[distinct.indices.to_numpy()]


def _inhabitants(areas: np.ndarray, kind: np.ndarray, population: np.ndarray) -> np.ndarray:
    """An area's stated population, or that of its towns if that is more."""
    totals = np.zeros(areas.max() + 2)
    np.add.at(totals, areas[kind == TOWN], population[kind == TOWN, None])
    stated = np.flatnonzero(kind < LEVELS)
    np.maximum.at(totals, areas[stated, kind[stated]], population[stated])
    return np.where(areas >= 0, totals[areas], 0)


def _name_index(places: pa.Table, population: np.ndarray) -> pa.Table:
    def entries(column: str) -> pa.Table:
        names, rows = pc.list_flatten(places[column]), pc.list_parent_indices(places[column])
        parts = (names[start : start + _AT_ONCE].to_pylist() for start in range(0, len(names), _AT_ONCE))
        keys = pa.chunked_array([list(map(key_of, part)) for part in parts], pa.large_string())
        return pa.table(
            {"key": keys, "row": rows, "by_alias": np.full(len(rows), column == "aliases", np.int8)}
        )

    every = pa.concat_tables(map(entries, ("names", "aliases"))).filter(pc.field("key") != "")
    once = every.group_by(["key", "row"]).aggregate([("by_alias", "min")])
    ranked = once.append_column("size", pa.array(-population[once["row"].to_numpy()]))
    ordered = ranked.sort_by([(name, "ascending") for name in ("key", "size", "row")])
    return ordered.drop_columns("size").rename_columns({"by_alias_min": "by_alias"}).combine_chunks()
