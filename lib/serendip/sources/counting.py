"""Counts one bucket's visits by the traits that `Tally` tells apart, on an executor."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from serendip.sources.cities import ELSEWHERE
from serendip.sources.columnar import decoded, flags, ranks
from serendip.sources.places import UNKNOWN_REGION
from serendip.sources.tally import TALLY
from serendip.sources.times import SPREADSHEET_DAYS

FORMATTED_NUMBER = r"^\d+(\.0|([,. ]\d{3})+)$"


def count_traits(visits: pa.Table, places: pa.Table, rejects: pa.Table) -> pa.Table:
    """Rows of `TALLY`."""
    usable = _summed(_traits(visits, places), visits["rows"], visits["checkins"])
    spelling = pc.coalesce(usable["listed_spelling"], usable["own_spelling"])
    usable = usable.drop_columns(["listed_spelling", "own_spelling"]).append_column("spelling", spelling)
    ones = pa.repeat(1, len(rejects))
    rejected = _summed({"reason": rejects["reason"], "part": rejects["part"]}, ones, ones)
    unvisited = pa.table({"visits": [np.count_nonzero(~flags(places["visited"]))]})
    parts = [TALLY.arrow.empty_table(), usable, rejected, unvisited]
    return pa.concat_tables(parts, promote_options="default")


def _traits(visits: pa.Table, places: pa.Table) -> dict[str, pa.Array]:
    of_places = {
        "listings": pc.min_element_wise(places["listings"], 2),
        "listed_spelling": places["listed_category"].dictionary_encode(),
        "categorised": places["category"].is_valid(),
        "located": places["latitude"].is_valid(),
        "elsewhere": pc.ends_with(places["region"], ELSEWHERE),
        "regionless": pc.equal(places["region"], UNKNOWN_REGION),
    }
    seconds, users = ranks(visits["timestamp"]) // 10**6, visits["user_id"].combine_chunks()
    formatted_user = _is_formatted(users.dictionary)[users.indices]
    return {name: trait.take(visits["place"]) for name, trait in of_places.items()} | {
        "part": visits["part"],
        "wanted": visits["wanted"],
        "own_spelling": visits["spelling"],
        "timed": visits["timestamp"].is_valid(),
        "like_a_day": (seconds >= SPREADSHEET_DAYS[0]) & (seconds <= SPREADSHEET_DAYS[1]),
        "formatted_id": formatted_user | _is_formatted(places["poi_id"])[visits["place"]],
    }


def _summed(traits: dict[str, pa.Array], rows: pa.Array, checkins: pa.Array) -> pa.Table:
    groups = pa.table({**traits, "rows": rows, "checkins": checkins}).group_by(
        list(traits), use_threads=False
    )
    sums = groups.aggregate([([], "count_all"), ("rows", "sum"), ("checkins", "sum")])
    sums = sums.rename_columns({"count_all": "visits", "rows_sum": "rows", "checkins_sum": "checkins"})
    return pa.table([decoded(column) for column in sums.columns], names=sums.column_names)


def _is_formatted(ids: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """True for a number that passed through a spreadsheet."""
    return flags(pc.match_substring_regex(ids, FORMATTED_NUMBER))
