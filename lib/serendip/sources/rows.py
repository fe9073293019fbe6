"""Gives each row of check-ins or POIs its typed values, or the reason why it is rejected."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from serendip.config.input import InputSettings
from serendip.sources import values
from serendip.sources.times import with_times

MAX_COUNT = 1_000_000
DETAILS = ("name", "category", "latitude", "longitude", "country")
REJECT = ("source", "reason", "row")


def checkin_rows(rows: DataFrame, part: str | None, settings: InputSettings) -> DataFrame:
    """A row stands for one check-in unless it counts its `checkins`. Absent columns cost nothing."""
    rows = _with_position(cleaned(rows))
    faults = [F.when(F.col("user_id").isNull(), "no user id"), F.when(F.col("poi_id").isNull(), "no POI id")]
    timestamp, offset = F.lit(None).cast("timestamp"), F.lit(None).cast("int")
    fields = {"user_id": F.col("user_id"), **({"part": F.lit(part)} if part else {})}
    if "timestamp" in rows.columns:
        rows = with_times(rows, settings)
        timestamp, offset = F.col("timestamp"), F.col("stated_offset")
        faults.append(F.col("time_fault"))
    elif "count" in rows.columns:
        count = F.col("count").try_cast("double")
        checkins = F.when(count.between(1, MAX_COUNT) & (count % 1 == 0), count.try_cast("int"))
        fields["checkins"] = checkins
        faults.append(F.when(checkins.isNull(), f"the count is not a whole number from 1 to {MAX_COUNT:,}"))
    if "utc_offset_minutes" in rows.columns:
        rows = rows.withColumn("amount", values.offset_amount(F.col("utc_offset_minutes")))
        offset = F.coalesce(values.offset_minutes(F.col("amount")), offset)
    return _judged(rows, faults, fields | {"timestamp": timestamp, "utc_offset_minutes": offset})


def poi_rows(rows: DataFrame) -> DataFrame:
    return _judged(_with_position(cleaned(rows)), [F.when(F.col("poi_id").isNull(), "no POI id")], {})


def cleaned(rows: DataFrame) -> DataFrame:
    """Trims every value, and makes the empty ones null."""
    texts = [name for name, kind in rows.dtypes if kind == "string" and name not in REJECT]
    rows = rows.withColumns({name: values.trimmed(F.col(name)) for name in texts})
    return rows.withColumns({name: values.or_null(F.col(name)) for name in texts})


def present(rows: DataFrame, names: tuple[str, ...]) -> list[str]:
    columns = rows.columns
    return [name for name in names if name in columns]


def _with_position(rows: DataFrame) -> DataFrame:
    if len(present(rows, ("latitude", "longitude"))) < 2:
        return rows.drop("latitude", "longitude")
    latitude, longitude = F.col("latitude"), F.col("longitude")
    rows = rows.withColumns({"latitude": values.number(latitude), "longitude": values.number(longitude)})
    is_known = values.is_position(latitude, longitude)
    return rows.withColumns(
        {"latitude": F.when(is_known, latitude), "longitude": F.when(is_known, longitude)}
    )


def _judged(rows: DataFrame, faults: list[Column], fields: dict[str, Column]) -> DataFrame:
    """A rejected row keeps its text and loses its POI; a usable row does the opposite."""
    rejected = F.col("reason").isNotNull()
    return rows.withColumn("reason", F.coalesce("reason", *faults)).select(
        F.when(rejected, F.col("source")).alias("source"),
        "reason",
        F.when(rejected, F.col("row")).alias("row"),
        F.when(~rejected, F.col("poi_id")).alias("poi_id"),
        *(value.alias(name) for name, value in fields.items()),
        *present(rows, ("region", *DETAILS)),
    )
