"""The `covisits` stage."""

from serendip.graph.covisits import covisits
from serendip.stages.job import Job


def run(job: Job) -> None:
    job.write("covisits", covisits(job.read("incidence"), job.read("pois"), job.settings.privacy))
