"""The `evaluate` stage."""

from pyspark.sql import DataFrame

from serendip.evaluation.study import evaluate
from serendip.stages.backfill import checkins_as_of
from serendip.stages.job import Job


def run(job: Job) -> None:
    def store(table: str, frame: DataFrame) -> DataFrame:
        job.write(table, frame)
        # The overall metrics need every region's tallies, changed or not.
        return job.read(table, whole=table == "tallies")

    checkins, pois = checkins_as_of(job.read("checkins"), job.settings.as_of), job.read("pois")
    if job.settings.as_of:
        pois = pois.join(checkins, ["region", "poi_id"], "semi")
    result = evaluate(checkins, pois, job.read("category_similarity"), job.settings, job.keep, store)
    job.write("metrics", result.metrics, whole=True)
    if result.left_out:
        job.say(f"Left out {' and '.join(result.left_out)}, for these POIs have no categories.")
