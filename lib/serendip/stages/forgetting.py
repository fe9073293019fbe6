"""Removes a person from every table, and from every older version of it."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from serendip.stages.forgotten import Forgotten
from serendip.stages.freshness import Snapshot
from serendip.stages.registry import CONTENT_STAGES, EVERY_STAGE, STAGES, Stage
from serendip.stages.runner import Run
from serendip.warehouse.delivering import remove_report
from serendip.warehouse.state import Revision, Stamp, TableState
from serendip.warehouse.tables import TABLES, USER_COLUMNS

# A table without any of these can name neither a person nor a place that they alone visited.
_TELLING = {*USER_COLUMNS, "poi_id", "poi_a", "row"}


def forget(run: Run, user: str) -> bool:
    """Returns whether the user was known. Safe to repeat, which also finishes one that was cut short.

    The hash is stored first, so the user stays out of later ingests whatever happens next. The id only ever
    stands in a DataFrame, never in a predicate, which Delta would record in its log.
    """
    warehouse = run.warehouse
    with run.opened(exclusive=True):
        of_checkins, of_content = (
            Snapshot(warehouse).states(_telling(stages)) for stages in (STAGES, CONTENT_STAGES)
        )
        if of_checkins or not of_content:
            for table in STAGES["ingest"].writes:
                warehouse.written(table)
        started = run.begin("forget")
        forgotten = Forgotten.load(warehouse).add(warehouse, user)
        person = warehouse.spark.createDataFrame([(user,)], "forgotten string")
        home = _regions_with(person, warehouse.read("checkins")) if of_checkins else []
        written = _erase_ingested(run, of_checkins, person, forgotten, home) if of_checkins else {}
        for table in of_checkins.keys() - written.keys():
            rows, state = warehouse.read(table), of_checkins[table]
            if regions := _regions_with(person, rows):
                rest = _without(person, rows.where(F.col("region").isin(regions)))
                written[table] = warehouse.patch(table, rest, state.stamped_by(run.run_id), regions, state)
        erased = _erase_content(run, of_content, forgotten)
        warehouse.purge(_telling(EVERY_STAGE))
        remove_report(warehouse, run.settings)
        run.record("forget", started, written | erased)
    return bool(home or erased)


def _telling(stages: dict[str, Stage]) -> list[str]:
    return [
        table for stage in stages.values() for table in stage.writes if _TELLING & set(TABLES[table].columns)
    ]


def _erase_content(run: Run, states: dict[str, TableState], forgotten: Forgotten) -> dict[str, TableState]:
    written = {}
    for table, state in states.items():
        rows = run.warehouse.read(table)
        is_rejects = "row" in rows.columns
        is_theirs = forgotten.is_named_in(F.col("row")) if is_rejects else forgotten.is_in(rows)
        if not rows.where(is_theirs).isEmpty():
            rest = forgotten.erased_from(rows) if is_rejects else forgotten.left_out_of(rows)
            written[table] = run.warehouse.write(table, rest, state.stamped_by(run.run_id))
    return written


def _erase_ingested(
    run: Run, states: dict[str, TableState], person: DataFrame, forgotten: Forgotten, regions: list[str]
) -> dict[str, TableState]:
    """Places that nobody else visited go too. The regions count as changed, so the next run redoes them."""
    warehouse, in_regions = run.warehouse, F.col("region").isin(regions)
    checkins = _without(person, warehouse.read("checkins").where(in_regions))
    pois = warehouse.read("pois").where(in_regions).join(checkins, ["region", "poi_id"], "semi")
    # `checkins` is written last, so a repeat after a crash arrives at the same patches.
    patches = states["checkins"].revision.patched(regions, f"forget {len(forgotten.hashes)}").patches

    def stamp(table: str) -> Stamp:
        own = states[table].stamped_by(run.run_id)
        changed = own.revision.patches | {region: patches[region] for region in regions}
        return own.model_copy(update={"revision": Revision(base=own.revision.base, patches=changed)})

    return {
        "rejects": warehouse.write(
            "rejects", forgotten.erased_from(warehouse.read("rejects")), stamp("rejects")
        ),
        "pois": warehouse.patch("pois", pois, stamp("pois"), regions, states["pois"]),
        "checkins": warehouse.patch("checkins", checkins, stamp("checkins"), regions, states["checkins"]),
    }


def _regions_with(person: DataFrame, rows: DataFrame) -> list[str]:
    regions: set[str] = set()
    for column in USER_COLUMNS & set(rows.columns):
        theirs = rows.join(F.broadcast(person), rows[column] == person["forgotten"], "semi")
        regions |= {row.region for row in theirs.select("region").distinct().collect()}
    return sorted(regions)


def _without(person: DataFrame, rows: DataFrame) -> DataFrame:
    for column in USER_COLUMNS & set(rows.columns):
        rows = rows.join(F.broadcast(person), F.col(column) == F.col("forgotten"), "anti")
    return rows
