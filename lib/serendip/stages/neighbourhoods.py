"""The `neighbourhoods` stage."""

from serendip.graph.neighbourhoods import neighbourhoods
from serendip.stages.job import Job


def run(job: Job) -> None:
    job.write("neighbourhoods", neighbourhoods(job.read("incidence"), job.settings.alpha))
