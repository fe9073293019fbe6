"""Merges new check-ins into those that the warehouse holds. Doing so twice changes nothing."""

from dataclasses import replace
from functools import reduce
from operator import or_

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from serendip.config import Settings
from serendip.errors import InputError, SettingsError, WarehouseError
from serendip.shipping.planning import region_sizes
from serendip.sources import Ingested
from serendip.sources.places import ONE_REGION, UNKNOWN_REGION
from serendip.sources.spellings import mended, spelling_key, with_spellings
from serendip.stages.job import Job
from serendip.stages.registry import STAGES
from serendip.warehouse.tables import TABLES

_POI = ["region", "poi_id"]
_CHECKIN = ["poi_id", "region", "user_id", "timestamp"]


def check_appendable(settings: Settings) -> None:
    if settings.filter.min_user_checkins > 1 or settings.filter.min_poi_checkins > 1:
        raise SettingsError(
            "--append cannot apply filter.min_user_checkins or filter.min_poi_checkins, which count over all "
            "check-ins. Ingest all the files together, or unset them."
        )


def append(job: Job, new: Ingested) -> None:
    """`checkins` is written last: until it is, a rerun finds the same work to do."""
    stored = job.before["checkins"].revision
    unfinished = [stored.differences(state.revision) for state in job.before.values() if state.stamp]
    if len(job.before) < len(STAGES["ingest"].writes) or (
        None in unfinished and job.before["checkins"].stamp
    ):
        raise WarehouseError("Cannot append: the last ingest did not finish. Run it again first.")
    all_pois = job.read("pois")
    job.regions = _regions_of(new.checkins, all_pois)
    if UNKNOWN_REGION in job.regions:
        new = replace(new, checkins=_placed(new.checkins, all_pois), pois=_placed(new.pois, all_pois))
        job.regions = set(region_sizes(new.checkins))
    versions = _with_latest(new.pois, new.checkins)
    if job.inputs.pois:
        corrections = job.keep(_corrections(_spelt_as(all_pois, new.listed), all_pois))
        versions = versions.unionByName(
            corrections.withColumn("latest", F.lit("9999-01-01").cast("timestamp"))
        )
        job.regions |= set(region_sizes(corrections))

    old_checkins, old_pois = job.read("checkins"), job.read("pois")
    checkins = job.keep(new.checkins.join(old_checkins, _CHECKIN, "anti"))
    pois = job.keep(_merged(_with_latest(old_pois, old_checkins).unionByName(_spelt_as(all_pois, versions))))
    rejects = new.rejects.exceptAll(job.read("rejects"))

    touched = checkins.select("region").union(pois.exceptAll(old_pois).select("region")).distinct()
    job.regions = {row.region for row in touched.collect()}.union(*filter(None, unfinished))
    if job.regions or not rejects.isEmpty():
        revision = stored.patched(job.regions, job.stamp.revision.base)
        job.stamp = job.stamp.model_copy(update={"revision": revision})
        job.add("rejects", rejects)
        job.write("pois", _of_regions(job, pois))
        job.add("checkins", checkins)
    added = job.counts.get("checkins", 0)
    job.counts["rows_already_stored"] = new.accounting.kept - added
    job.say(f"Of those kept, {added:,} were new and {new.accounting.kept - added:,} already stored.")


def _of_regions(job: Job, merged: DataFrame) -> DataFrame:
    """The POIs of the changed regions: merged where the input has the region, and else as they are."""
    kept = job.read("pois").join(merged.select("region"), "region", "anti")
    return merged.where(F.col("region").isin(sorted(job.regions or ()))).unionByName(kept)


def _regions_of(checkins: DataFrame, stored_pois: DataFrame) -> set[str]:
    found = checkins.groupBy("region").agg(F.bool_or(F.col("timestamp").isNull()).alias("untimed")).collect()
    if any(row.untimed for row in found):
        raise InputError(
            "--append tells new check-ins from stored ones by their time, and these have none. "
            "Ingest all the files together."
        )
    regions = {row.region for row in found}
    has_one_region = not stored_pois.where(F.col("region") == ONE_REGION).isEmpty()
    if (regions == {ONE_REGION}) != has_one_region:
        with_regions, without = ("new", "stored") if has_one_region else ("stored", "new")
        raise InputError(
            f"The {with_regions} check-ins have regions and the {without} ones do not. "
            "Append with the same --cities or region column as the first ingest."
        )
    return regions


def _placed(rows: DataFrame, stored_pois: DataFrame) -> DataFrame:
    """A POI that today's input cannot place is in the region that it is stored with, if that is one."""
    homes = stored_pois.groupBy("poi_id").agg(F.when(F.count("*") == 1, F.min("region")).alias("home"))
    region = F.coalesce(F.when(F.col("region") == UNKNOWN_REGION, F.col("home")), "region")
    return rows.join(homes, "poi_id", "left").withColumn("region", region).select(rows.columns)


def _corrections(listed: DataFrame, stored_pois: DataFrame) -> DataFrame:
    """What the POI file now says differently about stored POIs, visited today or not."""
    details = [name for name in listed.columns if name not in _POI]
    old = stored_pois.withColumnsRenamed({name: f"old_{name}" for name in details})
    differs = (F.col(name).isNotNull() & ~F.col(name).eqNullSafe(F.col(f"old_{name}")) for name in details)
    return listed.join(old, _POI).where(reduce(or_, differs)).select(listed.columns)


def _spelt_as(stored: DataFrame, pois: DataFrame) -> DataFrame:
    """Gives a category that is stored already its stored spelling."""
    both = stored.select("category", F.lit(True)).union(pois.select("category", F.lit(False)))
    names = both.dropna().distinct().collect()
    known = {spelling_key(name): name for name, is_stored in names if is_stored}
    respelt = {
        name: usual for name, _ in names if (usual := known.get(spelling_key(name), mended(name))) != name
    }
    return with_spellings(pois, respelt)


def _with_latest(pois: DataFrame, checkins: DataFrame) -> DataFrame:
    return pois.join(checkins.groupBy(_POI).agg(F.max("timestamp").alias("latest")), _POI, "left")


def _merged(versions: DataFrame) -> DataFrame:
    """Each detail from the version of the POI with the later check-in, as when all is ingested at once."""

    def latest(*names: str) -> Column:
        return F.max(F.when(F.col(names[0]).isNotNull(), F.struct("latest", *names)))

    details = [latest(name)[name].alias(name) for name in ("name", "category")]
    details += [latest("latitude", "longitude")[name].alias(name) for name in ("latitude", "longitude")]
    return versions.groupBy(_POI).agg(*details).select(TABLES["pois"].columns)
