"""Merges new check-ins into those that the warehouse holds. Doing so twice changes nothing."""

from collections.abc import Collection
from dataclasses import replace

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from serendip.config import Settings
from serendip.errors import InputError, SettingsError, WarehouseError
from serendip.shipping.planning import Plan, region_sizes
from serendip.shipping.regions import map_regions_to_several
from serendip.sources import Ingested
from serendip.sources.additions import RESULTS, Additions
from serendip.sources.places import ONE_REGION, UNKNOWN_REGION
from serendip.sources.spellings import spelling_key
from serendip.stages.job import Job
from serendip.stages.registry import STAGES
from serendip.warehouse.pieces import Pieces
from serendip.warehouse.tables import TABLES

_POIS_PER_TASK = 1_000_000


def check_appendable(settings: Settings) -> None:
    if settings.filter.min_user_checkins > 1 or settings.filter.min_poi_checkins > 1:
        raise SettingsError(
            "--append cannot apply filter.min_user_checkins or filter.min_poi_checkins, which count over all "
            "check-ins. Ingest all the files together, or unset them."
        )


def append(job: Job, new: Ingested) -> None:
    """`checkins` is written last: until it is, a rerun finds the same work to do."""
    unfinished = _unfinished_regions(job)
    if not job.inputs.checkins or any(row.part for row in job.read("checkins").select("part").head(1)):
        raise InputError(
            "--append cannot add to, or from, files that are already split. Ingest them all together."
        )
    merged = _merged(job, new, unfinished)
    rejects = new.rejects.exceptAll(job.read("rejects")) if new.has_rejects else None
    job.regions = set(merged["changed"].collected()["region"].to_pylist())
    if job.regions or (rejects is not None and not rejects.isEmpty()):
        revision = job.before["checkins"].revision.patched(job.regions, job.stamp.revision.base)
        job.stamp = job.stamp.model_copy(update={"revision": revision})
        job.add("rejects", TABLES["rejects"].arrow.empty_table() if rejects is None else rejects)
        job.write("pois", merged["pois"])
        job.add("checkins", merged["checkins"])
    added = job.counts.get("checkins", 0)
    job.counts["rows_already_stored"] = new.accounting.kept - added
    job.say(f"Of those kept, {added:,} were new and {new.accounting.kept - added:,} already stored.")


def _unfinished_regions(job: Job) -> set[str]:
    """Those in which an append that was cut short left the three tables at odds."""
    checkins = job.before["checkins"]
    gaps = [checkins.revision.differences(state.revision) for state in job.before.values() if state.stamp]
    if len(job.before) < len(STAGES["ingest"].writes) or (checkins.stamp and None in gaps):
        raise WarehouseError("Cannot append: the last ingest did not finish. Run it again first.")
    return {region for gap in gaps for region in gap or ()}


def _merged(job: Job, new: Ingested, unfinished: set[str]) -> dict[str, Pieces]:
    """The POI file may correct any region, and stored check-ins are read only where there are new ones."""
    stored = job.pieces("pois")
    sizes = region_sizes(stored.frame)
    job.regions = _regions_of(new.pieces, sizes)
    # Check-ins that name their region may number their POIs city by city. Otherwise an id is one place.
    is_one_place = "checkins" not in new.naming_regions
    if UNKNOWN_REGION in job.regions or (is_one_place and _has_moved(new.pois, stored.frame)):
        checkins, pois = (_placed(rows, stored.frame, is_one_place) for rows in (new.checkins, new.pois))
        new, job.regions = replace(new, pieces=Pieces.of(checkins), pois=pois), set(region_sizes(checkins))
    if new.naming_regions == {"checkins"}:
        wherever = new.listed.drop("region").join(stored.frame.select("region", "poi_id"), "poi_id")
        new = replace(new, listed=wherever)
    tables = {
        "checkins": new.pieces,
        "pois": Pieces.of(new.pois),
        "old_checkins": job.pieces("checkins").select("region", "user_id", "poi_id", "timestamp"),
        "old_pois": stored,
        **({"listed": Pieces.of(new.listed)} if job.inputs.pois else {}),
    }
    regions = job.regions | unfinished | set(sizes if job.inputs.pois else ())
    plan = Plan.cutting({region: sizes.get(region, 1) for region in regions}, _POIS_PER_TASK).at_most(1)
    names = stored.frame.select("category").dropna().distinct().collect()
    work = Additions({spelling_key(row.category): row.category for row in names}, unfinished)
    return map_regions_to_several(tables, plan, work, RESULTS, job.keep)


def _regions_of(checkins: Pieces, stored: Collection[str]) -> set[str]:
    untimed = F.bool_or(F.col("timestamp").isNull()).alias("untimed")
    found = checkins.select("region", "timestamp").frame.groupBy("region").agg(untimed).collect()
    if any(row.untimed for row in found):
        raise InputError(
            "--append tells new check-ins from stored ones by their time, and these have none. "
            "Ingest all the files together."
        )
    regions = {row.region for row in found}
    if (regions == {ONE_REGION}) != (ONE_REGION in stored):
        with_regions, without = ("new", "stored") if ONE_REGION in stored else ("stored", "new")
        raise InputError(
            f"The {with_regions} check-ins have regions and the {without} ones do not. "
            "Append with the same --cities or region column as the first ingest."
        )
    return regions


def _has_moved(pois: DataFrame, stored_pois: DataFrame) -> bool:
    new = F.broadcast(pois.select("poi_id", F.col("region").alias("new_region")))
    return not stored_pois.join(new, "poi_id").where(F.col("region") != F.col("new_region")).isEmpty()


def _placed(rows: DataFrame, stored_pois: DataFrame, always: bool) -> DataFrame:
    """Puts a POI in its stored region, if that is one: `always`, or where today's input cannot place it."""
    homes = stored_pois.groupBy("poi_id").agg(F.when(F.count("*") == 1, F.min("region")).alias("home"))
    region = F.coalesce(F.when((F.col("region") == UNKNOWN_REGION) | always, F.col("home")), "region")
    return rows.join(homes, "poi_id", "left").withColumn("region", region).select(rows.columns)
