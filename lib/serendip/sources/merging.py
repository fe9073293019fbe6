"""Turns the rows of some POIs into distinct check-ins, places, rejects and a tally, on an executor."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from serendip.sources.columnar import NONE, decoded, flags, mapped, ranks
from serendip.sources.counting import count_traits
from serendip.sources.places import Placing
from serendip.sources.rows import REJECT


@dataclass(frozen=True)
class Merging:
    """`regions` are the lower-cased names to keep, if not all."""

    placing: Placing
    regions: tuple[str, ...]

    def merge(self, rows: pa.Table, listed: pa.Table | None, enough: pa.Table | None) -> dict[str, pa.Table]:
        """With `enough`, only its pairs of user and POI are wanted."""
        rows = _with_defaults(rows)
        rejects = _rejects(rows.filter(rows["reject"].is_valid()))
        rows = rows.filter(rows["reject"].is_null()) if len(rejects) else rows
        numbers, places = self.placing.places(rows, listed)
        visits = _distinct(rows, numbers)
        wanted = flags(visits["wanted"]) & self._in_regions(places)[visits["place"]]
        if enough is not None:
            wanted &= _is_among(visits, places, enough)
        visits = visits.set_column(visits.column_names.index("wanted"), "wanted", pa.array(wanted))
        positions = np.arange(len(places))
        places = places.append_column("visited", pa.array(positions <= numbers.max(initial=NONE)))
        places = places.append_column("kept", pa.array(np.isin(positions, visits["place"].filter(wanted))))
        return {
            "checkins": _checkins(visits.filter(wanted), places),
            "places": places,
            "rejects": rejects,
            "tally": count_traits(visits, places, rejects),
        }

    def _in_regions(self, places: pa.Table) -> np.ndarray:
        if not self.regions:
            return np.ones(len(places), bool)
        return flags(pc.is_in(mapped(places["region"], str.lower), pa.array(self.regions)))


def _with_defaults(rows: pa.Table) -> pa.Table:
    defaults = {
        "part": _no_text(len(rows)),
        "checkins": pa.nulls(len(rows), pa.int32()),
        "wanted": pa.repeat(True, len(rows)),
    }
    for name, default in defaults.items():
        if name not in rows.column_names:
            rows = rows.append_column(name, default)
    return rows


def _rejects(rows: pa.Table) -> pa.Table:
    fields = pc.split_pattern(decoded(rows["reject"]), "\n", max_splits=len(REJECT) - 1)
    return pa.table(
        {name: pc.list_element(fields, index) for index, name in enumerate(REJECT)} | {"part": rows["part"]}
    )


def _distinct(rows: pa.Table, places: np.ndarray) -> pa.Table:
    """Rows with the same user, POI and time are one check-in. Rows without a time add up."""
    category = rows["category"] if "category" in rows.column_names else _no_text(len(rows))
    rows = rows.append_column("place", pa.array(places)).append_column("spelling", pa.array(ranks(category)))
    merged = {"checkins": "sum", "utc_offset_minutes": "max", "wanted": "all", "spelling": "max"}
    groups = rows.group_by(["place", "user_id", "timestamp", "part"], use_threads=False)
    visits = groups.aggregate([*merged.items(), ([], "count_all")]).combine_chunks()
    visits = visits.rename_columns(
        {f"{name}_{how}": name for name, how in merged.items()} | {"count_all": "rows"}
    )
    spellings = pa.concat_arrays(
        [pa.nulls(1, pa.string()), category.combine_chunks().dictionary.sort().cast(pa.string())]
    )
    spelling = pa.DictionaryArray.from_arrays(np.maximum(visits["spelling"].to_numpy(), 0), spellings)
    checkins = pc.if_else(visits["timestamp"].is_null(), pc.coalesce(visits["checkins"], visits["rows"]), 1)
    return (
        visits.drop_columns(["spelling", "checkins"])
        .append_column("spelling", spelling)
        .append_column("checkins", checkins)
    )


def _no_text(length: int) -> pa.ChunkedArray:
    return pa.chunked_array([pa.nulls(length, pa.string()).dictionary_encode()])


def _is_among(visits: pa.Table, places: pa.Table, pairs: pa.Table) -> np.ndarray:
    own = places.select(["region", "poi_id"]).take(visits["place"])
    own = own.append_column("user_id", decoded(visits["user_id"])).append_column(
        "visit", pa.array(np.arange(len(visits)))
    )
    pairs = pa.table({name: decoded(pairs[name]) for name in ("region", "poi_id", "user_id")})
    found = own.join(pairs, pairs.column_names, join_type="left semi", use_threads=False)
    return np.isin(np.arange(len(visits)), found["visit"])


def _checkins(visits: pa.Table, places: pa.Table) -> pa.Table:
    """In the order of region and POI, which makes the table smaller and every later stage quicker."""
    regions = places["region"].combine_chunks().dictionary_encode()
    order = pc.rank(regions.indices, tiebreaker="first").take(visits["place"]).to_numpy()
    visits = visits.take(np.argsort(order))
    place = visits["place"].combine_chunks()
    return pa.table(
        {
            "region": regions.take(place),
            "poi_id": pa.DictionaryArray.from_arrays(place, places["poi_id"].combine_chunks()),
            **{
                name: visits[name]
                for name in ("user_id", "timestamp", "utc_offset_minutes", "part", "checkins")
            },
        }
    )
