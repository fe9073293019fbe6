"""Gives each POI its details and its region, from the check-ins' own rows and from the POI file."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from serendip.sources.cities import Cities
from serendip.sources.columnar import decoded, flags, greatest_rows, number_groups, ranks

ONE_REGION, UNKNOWN_REGION = "all", "unknown"

_DETAILS = (["name"], ["category"], ["latitude", "longitude"], ["country"], ["region"])


@dataclass(frozen=True)
class Placing:
    """`key` joins the two files: ids may be numbered per city, so a region that both give is part of it."""

    key: list[str]
    cities: Cities | None
    has_regions: bool

    def places(self, rows: pa.Table, listed: pa.Table | None) -> tuple[np.ndarray, pa.Table]:
        """Each row's POI as a position in a table of POIs, which ends with those that are only `listed`."""
        own_key = [name for name in ("poi_id", "region") if name in rows.column_names]
        numbers, places = described(rows, own_key, flags(rows["wanted"]), [ranks(rows["timestamp"])])
        places = places.append_column("number", pa.array(np.arange(len(places))))
        if listed is not None:
            groups, listings = described(listed, self.key, np.ones(len(listed), bool), [])
            names = [name if name in self.key else f"listed_{name}" for name in listings.column_names]
            listings = listings.rename_columns(names).append_column("listings", pa.array(np.bincount(groups)))
            places = places.join(listings, self.key, join_type="full outer", use_threads=False).sort_by(
                "number"
            )
        details = {name: _first(places, name, pa.string()) for name in ("poi_id", "name", "category")}
        details |= {name: _first(places, name, pa.float64()) for name in ("latitude", "longitude")}
        details["listings"] = _first(places, "listings", pa.int64()).fill_null(0)
        details["listed_category"] = _first(places, "listed_category", pa.string())
        return numbers, pa.table({"region": self._regions(places, details), **details})

    def _regions(self, places: pa.Table, details: dict[str, pa.Array]) -> pa.Array:
        if self.cities:
            countries = _first(places, "country", pa.string())
            regions = self.cities.regions(details["latitude"], details["longitude"], countries)
        else:
            regions = _first(places, "region", pa.string())
        return regions.fill_null(UNKNOWN_REGION if self.has_regions else ONE_REGION)


def described(
    rows: pa.Table, key: list[str], usable: np.ndarray, recency: Sequence[np.ndarray]
) -> tuple[np.ndarray, pa.Table]:
    """Each detail comes from the POI's latest row that has it. The greater value wins a tie."""
    groups, examples = number_groups(rows.select(key))
    columns = {name: rows[name].take(examples) for name in key}
    for names in _DETAILS:
        if names[0] in rows.column_names and names[0] not in key:
            known = usable & flags(rows[names[0]].is_valid())
            chosen = greatest_rows(
                groups, len(examples), known, *recency, *(ranks(rows[name]) for name in names)
            )
            columns |= {name: rows[name].take(chosen) for name in names}
    return groups, pa.table({name: decoded(column) for name, column in columns.items()})


def _first(places: pa.Table, name: str, kind: pa.DataType) -> pa.Array:
    """What the POI file says, or else what the check-ins do."""
    known = [places[column] for column in (f"listed_{name}", name) if column in places.column_names]
    return pc.coalesce(*(column.combine_chunks() for column in known), pa.nulls(len(places), kind))
