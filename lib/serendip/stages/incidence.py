"""The `incidence` stage."""

from serendip.graph.incidence import incidence
from serendip.stages.job import Job


def run(job: Job) -> None:
    job.write("incidence", incidence(job.read("checkins")))
