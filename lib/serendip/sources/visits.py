"""Merges duplicate check-ins and gives each its POI's details and region, all in one shuffle."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.input import FilterSettings
from serendip.sources.cities import Cities
from serendip.sources.filters import in_period, in_regions
from serendip.sources.rows import DETAILS, REJECT, present

ONE_REGION, UNKNOWN_REGION = "all", "unknown"
_POSITION = "struct<latitude:double,longitude:double>"


def visits(
    rows: DataFrame, pois: DataFrame | None, cities: Cities | None, wanted: FilterSettings, unwanted: Column
) -> DataFrame:
    """A row for each distinct check-in or reject, and one with null `rows` for each POI that nobody visited.

    `rows` counts the input rows behind it, `listings` the rows of the POI file that describe its POI, and
    `spelling` is the category as that input row spelt it. `wanted` is false where a filter leaves it out.
    """
    # Ids may be numbered per city, so a region that both files give is part of a POI's key.
    key = ["poi_id", *(present(rows, ("region",)) if pois is not None and "region" in pois.columns else [])]
    merged = _merged(rows.repartition(*key)).withColumn("wanted", in_period(wanted) & ~unwanted)
    merged = _with_latest_details(merged)
    if cities and present(merged, ("position", "country")):
        merged = _with_city(merged, cities)
    if pois is not None:
        merged = merged.join(_listings(pois, key, cities).hint("shuffle_hash"), key, "full")
    has_regions = cities or present(merged, ("region", "listed_region"))
    region = F.coalesce(_region(merged, cities), F.lit(UNKNOWN_REGION if has_regions else ONE_REGION))
    position = _first(merged, "listed_position", "position", kind=_POSITION)
    return merged.select(
        *REJECT,
        region.alias("region"),
        *("user_id", "poi_id", "timestamp", "utc_offset_minutes", "part", "rows", "checkins"),
        (F.col("wanted") & in_regions(region, wanted)).alias("wanted"),
        _first(merged, "listings", kind="long").alias("listings"),
        _first(merged, "listed_name", "name").alias("name"),
        _first(merged, "listed_category", "category").alias("category"),
        _first(merged, "listed_category", "spelling").alias("spelling"),
        position["latitude"].alias("latitude"),
        position["longitude"].alias("longitude"),
    )


def _merged(rows: DataFrame) -> DataFrame:
    """Rows with the same user, POI and time are one check-in. Rows without a time add up."""
    keys = ["poi_id", *present(rows, ("region",)), "user_id", "timestamp", "part", *REJECT]
    merged = rows.groupBy(*keys).agg(
        F.count("*").alias("rows"),
        F.sum("checkins").alias("checkins"),
        *(F.max(name).alias(name) for name in present(rows, ("utc_offset_minutes", *DETAILS))),
    )
    return merged.withColumn("checkins", F.when(F.col("timestamp").isNull(), F.col("checkins")).otherwise(1))


def _with_latest_details(merged: DataFrame) -> DataFrame:
    """Each detail comes from the POI's latest row that has it. The greater value wins a tie."""
    poi = Window.partitionBy("poi_id", *present(merged, ("region",)))

    def latest(name: str) -> Column:
        dated = F.when(F.col("wanted") & F.col(name).isNotNull(), F.struct("timestamp", name))
        return F.max(dated).over(poi)[name]

    details = {name: latest(name) for name in present(merged, DETAILS)}
    return merged.withColumn("spelling", _first(merged, "category")).withColumns(details)


def _listings(pois: DataFrame, key: list[str], cities: Cities | None) -> DataFrame:
    """One row for each POI of the POI file. Of several, each detail takes its greatest value."""
    details = {name: F.max(name) for name in present(pois, ("name", "category", "position", "region"))}
    if cities:
        pois = _with_city(pois, cities)
        details["region"] = F.max(F.struct(*present(pois, ("position", "region"))))["region"]
    listed = [value.alias(f"listed_{name}") for name, value in details.items() if name not in key]
    listings = pois.repartition(*key).groupBy(*key).agg(F.count("poi_id").alias("listings"), *listed)
    # A filter on the id itself would be pushed below the parser, which would then run twice.
    return listings.where(F.col("listings") > 0)


def _with_city(rows: DataFrame, cities: Cities) -> DataFrame:
    position = _first(rows, "position", kind=_POSITION)
    return rows.withColumn("region", cities.region_column(position, _first(rows, "country")))


def _region(merged: DataFrame, cities: Cities | None) -> Column:
    if not cities:
        return _first(merged, "region", "listed_region")
    # The region follows the position, which the POI file may lack.
    located = _first(merged, "listed_position", kind=_POSITION).isNotNull()
    listed = _first(merged, "listed_region")
    return F.when(located, listed).otherwise(_first(merged, "region", "listed_region"))


def _first(rows: DataFrame, *names: str, kind: str = "string") -> Column:
    """The first value among those of the columns `names` that exist."""
    return F.coalesce(*present(rows, names), F.lit(None).cast(kind))
