"""The `evaluate` stage."""

from pyspark.sql import DataFrame

from serendip.evaluation.study import evaluate
from serendip.stages.job import Job


def run(job: Job) -> None:
    def store(table: str, frame: DataFrame) -> DataFrame:
        job.write(table, frame)
        return frame if table == "metrics" else job.read(table)

    tables = (job.read("checkins"), job.read("pois"), job.read("category_similarity"))
    if left_out := evaluate(*tables, job.settings, store).left_out:
        job.say(f"Left out {' and '.join(left_out)}, for these POIs have no categories.")
