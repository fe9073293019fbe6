"""Merges duplicate check-ins and gives each its POI's details and region, all in one shuffle."""

from functools import partial
from math import ceil

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from serendip.config.input import FilterSettings
from serendip.shipping.planning import Plan
from serendip.shipping.regions import Block, map_regions_to_several
from serendip.sources.cities import Cities
from serendip.sources.merging import Merging
from serendip.sources.places import Placing
from serendip.sources.rows import REJECT, present
from serendip.sources.tally import TALLY
from serendip.warehouse.dictionaries import with_dictionaries
from serendip.warehouse.pieces import Keep, Pieces
from serendip.warehouse.table import Table
from serendip.warehouse.tables import TABLES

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


def visits(
    rows: DataFrame,
    pois: DataFrame | None,
    cities: Cities | None,
    wanted: FilterSettings,
    size: int,
    keep: Keep,
    enough: DataFrame | None = None,
) -> dict[str, Pieces]:
    """The tables of `_RESULTS`. `rows` are about `size` in number, and may say whether they are `wanted`."""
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
    empty = {name: Pieces.of(table).table.arrow.empty_table() for name, table in tables.items()}

    count = ceil(size / _ROWS_PER_BUCKET) or 1
    plan = Plan.apart(range(count))
    bucketed = {name: _bucketed(table, count) for name, table in tables.items()}
    return map_regions_to_several(bucketed, plan, partial(_merge, merging, empty), _RESULTS, keep, "bucket")


def _bucketed(rows: DataFrame, count: int) -> Pieces:
    """A reject has no POI, and goes by its text."""
    return Pieces.of(
        rows.withColumn("bucket", F.pmod(F.hash(F.coalesce(*present(rows, ("poi_id", "reject")))), count))
    )


def _merge(merging: Merging, empty: dict[str, pa.Table], bucket: Block) -> dict[str, pa.Table]:
    """The `empty` tables stand in for those that have no rows in this bucket."""
    tables = {name: with_dictionaries(table) for name, table in empty.items()} | bucket.tables
    listed = tables.get("listed")
    if listed is not None:
        # In Spark, this filter would be pushed below the parser, which would then run twice.
        listed = listed.filter(listed["poi_id"].is_valid())
    return merging.merge(tables["rows"], listed, tables.get("enough"))
