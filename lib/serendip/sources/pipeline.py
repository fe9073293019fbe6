"""From inputs to the three tables: parse once, shuffle once, keep the result, then check and report."""

from collections import Counter
from dataclasses import dataclass
from functools import partial, reduce

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from serendip.categories import MAX_CATEGORIES
from serendip.config import Inputs, Settings
from serendip.config.input import InputSettings
from serendip.sources import audit, notes
from serendip.sources.columns import Wanted
from serendip.sources.filters import in_period, pairs_with_enough
from serendip.sources.kinds import CHECKINS, POIS
from serendip.sources.lines import reject_text
from serendip.sources.opening import Opened, open_inputs
from serendip.sources.reader import Source, reading
from serendip.sources.rows import checkin_rows, poi_rows
from serendip.sources.spellings import usual_spellings, with_spellings
from serendip.sources.tally import Tally
from serendip.sources.visits import visits
from serendip.warehouse.pieces import Keep, Pieces
from serendip.warehouse.tables import TABLES

_MAX_REGIONS_NAMED = 100_000


@dataclass(frozen=True)
class Ingested:
    """`listed` is all that the POI file says, in the columns of `pois`, with or without check-ins.

    `pieces` are the check-ins in the form that a warehouse writes quickest. `naming_regions` says which
    of `checkins` and `pois` have a region column.
    """

    checkins: DataFrame
    pois: DataFrame
    rejects: DataFrame
    listed: DataFrame
    pieces: Pieces
    has_rejects: bool
    naming_regions: set[str]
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
        merged, tally = _checked_visits(opened, settings, keep, unwanted)
        places = merged["places"].frame
        regions = _regions(places) if opened.has("region") or settings.filter.regions else []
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
    checkins = _checkins(merged["checkins"], repeated=bool(tally.kept(lambda group: not group.timed)))
    return Ingested(
        checkins=checkins.frame,
        pieces=checkins,
        naming_regions={
            "pois" if one is opened.pois else "checkins"
            for one in opened.sources
            if "region" in one.rows.columns
        },
        has_rejects=bool(poi_rejects or tally.reasons(*opened.parts)),
        pois=_pois(places, respelt),
        rejects=_union([_rejects(merged["rejects"].frame), *poi_rejects]),
        listed=places.where(F.col("listings") > 0).select(TABLES["pois"].columns),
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
    opened: Opened, settings: Settings, keep: Keep, unwanted: Column | None
) -> tuple[dict[str, Pieces], Tally]:
    merged, tally = _tallied(opened, settings, keep, unwanted)
    # Dates that show no order until the whole column is seen are rare enough to be worth a second pass.
    if order := audit.date_order(opened.path, tally.reasons(*opened.parts), merged["rejects"].frame):
        ordered = settings.input.model_copy(update={"date_order": order})
        merged, tally = _tallied(opened, settings.model_copy(update={"input": ordered}), keep, unwanted)
    for part, source in opened.parts.items():
        rows = merged["rejects"].frame.where(F.col("part").eqNullSafe(F.lit(part)))
        audit.check_rows(
            source.path, tally.read(part), tally.reasons(part), rows, Wanted(CHECKINS), settings.input
        )
    audit.check_time_unit(opened.path, tally, settings.input)
    if opened.pois:
        audit.check_listed(opened.pois.path, tally, merged["places"].frame)
    return merged, tally


def _tallied(
    opened: Opened, settings: Settings, keep: Keep, unwanted: Column | None
) -> tuple[dict[str, Pieces], Tally]:
    rows = _union([checkin_rows(source.rows, part, settings.input) for part, source in opened.parts.items()])
    pois = poi_rows(opened.pois.rows) if opened.pois else None
    if unwanted is not None or settings.filter.active:
        rows = rows.withColumn(
            "wanted", in_period(settings.filter) & (True if unwanted is None else ~unwanted)
        )
    size = sum(source.size for source in opened.sources)
    merge = partial(visits, rows, pois, opened.cities, settings.filter, size, keep)
    merged = merge()
    if (enough := pairs_with_enough(merged["checkins"].frame, settings.filter, keep)) is not None:
        merged = merge(enough)
    tally = Tally.of(merged["tally"].frame)
    if not tally.complete:
        raise audit.too_many_categories(opened.path_of("category"))
    return merged, tally


def _regions(places: DataFrame) -> list[str]:
    regions = places.where("visited").select("region").distinct()
    return [row.region for row in regions.orderBy("region").limit(_MAX_REGIONS_NAMED).collect()]


def _checkins(kept: Pieces, repeated: bool) -> Pieces:
    if repeated:
        copies = F.explode(F.array_repeat(F.lit(True), F.col("checkins").cast("int")))
        kept = Pieces.of(kept.frame.withColumn("copy", copies))
    return kept.select(*TABLES["checkins"].columns)


def _pois(places: DataFrame, respelt: dict[str, str]) -> DataFrame:
    return with_spellings(places.where("kept").select(TABLES["pois"].columns), respelt)


def _rejects(rows: DataFrame) -> DataFrame:
    text = reject_text(F.col("row"))
    return rows.where(F.col("reason").isNotNull()).select("source", "reason", text.alias("row"))


def _union(frames: list[DataFrame]) -> DataFrame:
    return reduce(lambda first, second: first.unionByName(second, allowMissingColumns=True), frames)
