"""From inputs to the three tables: parse once, shuffle once, keep the result, then check and report."""

from collections import Counter
from dataclasses import dataclass
from functools import reduce

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from serendip.categories import MAX_CATEGORIES
from serendip.config import Inputs, Settings
from serendip.config.input import InputSettings
from serendip.sources import audit, notes
from serendip.sources.columns import Wanted
from serendip.sources.filters import Keep, is_kept, with_minimums
from serendip.sources.kinds import CHECKINS, POIS
from serendip.sources.lines import MAX_LINE
from serendip.sources.opening import Opened, open_inputs
from serendip.sources.reader import Source, reading
from serendip.sources.rows import checkin_rows, poi_rows
from serendip.sources.spellings import usual_spellings
from serendip.sources.tally import Tally
from serendip.sources.visits import visits
from serendip.warehouse.tables import TABLES

_MAX_REGIONS_NAMED = 100_000


@dataclass(frozen=True)
class Ingested:
    """`listed` is all that the POI file says, in the columns of `pois`, with or without check-ins."""

    checkins: DataFrame
    pois: DataFrame
    rejects: DataFrame
    listed: DataFrame
    accounting: audit.Accounting
    notes: list[str]


def ingest(
    spark: SparkSession,
    inputs: Inputs,
    settings: Settings,
    keep: Keep = lambda frame: frame,
    unwanted: Column | None = None,
) -> Ingested:
    """Reads and checks the inputs, or raises `InputError`.

    `keep` stores a frame and returns it re-read. `unwanted` filters by `user_id` and `timestamp`.
    """
    opened = open_inputs(spark, inputs, settings)
    said = [note for source in opened.sources for note in source.notes]
    poi_rejects = []
    if opened.pois and (reasons := _checked_pois(opened.pois, settings.input)):
        poi_rejects = [_rejects(poi_rows(opened.pois.rows))]
        said += notes.on_rejects(opened.pois.path, reasons)

    with reading(opened.path):
        merged, tally = _checked_visits(
            opened, settings, keep, F.lit(False) if unwanted is None else unwanted
        )
        regions = _regions(merged) if opened.has("region") or settings.filter.regions else []
    audit.check_filters(opened.path, tally, regions, settings.filter)
    spellings = usual_spellings(tally.spellings())
    if len(set(spellings.values())) > MAX_CATEGORIES:
        raise audit.too_many_categories(opened.path_of("category"))
    respelt = {old: new for old, new in spellings.items() if old != new}

    for part, source in opened.parts.items():
        said += notes.on_rejects(source.path, tally.reasons(part))
    said += notes.on_poi_file(opened.pois.path, tally) if opened.pois else []
    said += notes.on_missing_parts(tally, inputs)
    said += notes.on_regions(tally, regions, inputs, settings)
    said += notes.on_spellings(respelt)
    return Ingested(
        checkins=_checkins(merged, repeated=bool(tally.kept(lambda group: not group.timed))),
        pois=_pois(merged, respelt),
        rejects=_union(
            [_rejects(_repeated(merged.where(F.col("reason").isNotNull()), "rows")), *poi_rejects]
        ),
        listed=merged.where(F.col("listings") > 0).select(TABLES["pois"].columns).distinct(),
        accounting=audit.Accounting.of(tally, settings.filter.active or unwanted is not None),
        notes=list(dict.fromkeys(said)),
    )


def _checked_pois(source: Source, settings: InputSettings) -> Counter[str]:
    """The rejected rows of the POI file by their reason."""
    rows = poi_rows(source.rows)
    with reading(source.path):
        counts = {row["reason"]: row["count"] for row in rows.groupBy("reason").count().collect()}
    reasons = Counter({reason: count for reason, count in counts.items() if reason})
    audit.check_rows(source.path, sum(counts.values()), reasons, rows, Wanted(POIS), settings)
    return reasons


def _checked_visits(
    opened: Opened, settings: Settings, keep: Keep, unwanted: Column
) -> tuple[DataFrame, Tally]:
    merged, tally = _tallied(opened, settings, keep, unwanted)
    # Dates that show no order until the whole column is seen are rare enough to be worth a second pass.
    if order := audit.date_order(opened.path, tally.reasons(*opened.parts), merged):
        ordered = settings.input.model_copy(update={"date_order": order})
        merged, tally = _tallied(opened, settings.model_copy(update={"input": ordered}), keep, unwanted)
    for part, source in opened.parts.items():
        rows = merged.where(F.col("part").eqNullSafe(F.lit(part)))
        audit.check_rows(
            source.path, tally.read(part), tally.reasons(part), rows, Wanted(CHECKINS), settings.input
        )
    audit.check_time_unit(opened.path, tally, settings.input)
    if opened.pois:
        audit.check_listed(opened.pois.path, tally, merged)
    return merged, tally


def _tallied(opened: Opened, settings: Settings, keep: Keep, unwanted: Column) -> tuple[DataFrame, Tally]:
    rows = _union([checkin_rows(source.rows, part, settings.input) for part, source in opened.parts.items()])
    pois = poi_rows(opened.pois.rows) if opened.pois else None
    merged = with_minimums(
        keep(visits(rows, pois, opened.cities, settings.filter, unwanted)), settings.filter, keep
    )
    tally = Tally.of(merged)
    if not tally.complete:
        raise audit.too_many_categories(opened.path_of("category"))
    return merged, tally


def _regions(merged: DataFrame) -> list[str]:
    regions = merged.where(F.col("reason").isNull() & (F.col("rows") > 0)).select("region").distinct()
    return [row.region for row in regions.orderBy("region").limit(_MAX_REGIONS_NAMED).collect()]


def _checkins(merged: DataFrame, repeated: bool) -> DataFrame:
    kept = merged.where(is_kept())
    return (_repeated(kept, "checkins") if repeated else kept).select(TABLES["checkins"].columns)


def _pois(merged: DataFrame, respelt: dict[str, str]) -> DataFrame:
    # Every visit carries the same details of its POI, so this leaves one row for each.
    pois = merged.where(is_kept()).select(TABLES["pois"].columns).distinct()
    return pois.replace(list(respelt), list(respelt.values()), ["category"]) if respelt else pois


def _rejects(rows: DataFrame) -> DataFrame:
    text = F.substring(F.make_valid_utf8("row"), 1, MAX_LINE)
    return rows.where(F.col("reason").isNotNull()).select("source", "reason", text.alias("row"))


def _repeated(rows: DataFrame, count: str) -> DataFrame:
    return rows.withColumn("copy", F.explode(F.array_repeat(F.lit(True), F.col(count).cast("int"))))


def _union(frames: list[DataFrame]) -> DataFrame:
    return reduce(lambda first, second: first.unionByName(second, allowMissingColumns=True), frames)
