"""Merges duplicate check-ins and gives each its POI's details and region, all in one shuffle."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from math import ceil

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from serendip.config.input import FilterSettings
from serendip.shipping.packing import with_dictionaries
from serendip.shipping.planning import Plan
from serendip.shipping.regions import Block, Keep, Shippable, map_regions, rows_in
from serendip.sources.cities import Cities
from serendip.sources.merging import Merging
from serendip.sources.places import Placing
from serendip.sources.rows import REJECT, present
from serendip.sources.tally import TALLY
from serendip.warehouse.parcels import to_parcel
from serendip.warehouse.tables import TABLES, Table

_ROWS_PER_BUCKET = 1_000_000
_RESULTS = {
    "checkins": Table(
        f"{TABLES['checkins'].schema}, checkins bigint", "A kept check-in, or so many without times."
    ),
    "places": Table(
        f"{TABLES['pois'].schema}, listings bigint, visited boolean, kept boolean", "A POI of either file."
    ),
    "rejects": Table(f"{TABLES['rejects'].schema}, part string", "A rejected row of check-ins."),
    "tally": TALLY,
}


@dataclass(frozen=True)
class Visits:
    """`parcels` has a row for each bucket of POIs, and a column for each result, so each is read alone."""

    parcels: DataFrame

    def rows(self, result: str) -> DataFrame:
        return rows_in(self.parcels.select(F.lit(""), result), _RESULTS[result])


def visits(
    rows: DataFrame,
    pois: DataFrame | None,
    cities: Cities | None,
    wanted: FilterSettings,
    size: int,
    keep: Keep,
    enough: DataFrame | None = None,
) -> Visits:
    """`rows` are about `size` in number, and may say whether they are `wanted`."""
    # Every column slows every row on its way to Arrow, so the three that only rejects use travel as one.
    reject = F.when(
        F.col("reason").isNotNull(), F.concat_ws("\n", *(F.coalesce(name, F.lit("")) for name in REJECT))
    )
    tables = {"rows": rows.withColumn("reject", reject).drop(*REJECT)}
    if pois is not None:
        tables["listed"] = pois.drop(*REJECT)
    if enough is not None:
        tables["enough"] = enough
    with_regions = [
        name for name, table in tables.items() if present(table, ("region",)) and name != "enough"
    ]
    key = ["poi_id", "region"] if len(with_regions) == 2 else ["poi_id"]
    placing = Placing(key, cities, has_regions=bool(cities or with_regions))
    merging = Merging(placing, tuple(name.lower() for name in wanted.regions))
    empty = {name: _empty(table) for name, table in tables.items()}

    count = ceil(size / _ROWS_PER_BUCKET) or 1
    plan = Plan({str(bucket): 1 for bucket in range(count)}, tasks=3 * count - 2)
    bucketed = {name: _bucketed(table, count) for name, table in tables.items()}
    result = Table(", ".join(f"{name} binary" for name in _RESULTS), "A bucket's results.")
    return Visits(
        keep(map_regions(bucketed, plan, partial(_merge, merging, empty), result, key="bucket").rows)
    )


def _bucketed(rows: DataFrame, count: int) -> Shippable:
    """A reject has no POI, and goes by its text."""
    return Shippable(
        rows.withColumn("bucket", F.pmod(F.hash(F.coalesce(*present(rows, ("poi_id", "reject")))), count))
    )


def _empty(frame: DataFrame) -> pa.Table:
    """Stands in for a table that has no rows in some bucket."""
    schema = ", ".join(f"{name} {kind.split()[0]}" for name, kind in frame.dtypes)
    return Table(schema, "").arrow.empty_table()


def _merge(merging: Merging, empty: dict[str, pa.Table], bucket: Block) -> Iterator[pa.Table]:
    tables = {name: with_dictionaries(table) for name, table in empty.items()} | bucket.tables
    listed = tables.get("listed")
    if listed is not None:
        # In Spark, this filter would be pushed below the parser, which would then run twice.
        listed = listed.filter(listed["poi_id"].is_valid())
    results = merging.merge(tables["rows"], listed, tables.get("enough"))
    yield pa.table({name: [to_parcel(results[name])] for name in _RESULTS})
