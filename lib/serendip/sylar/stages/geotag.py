"""The `sylar geotag` stage."""

from serendip.stages.job import Job
from serendip.sylar.geotagging.tagging import geotag


def run(job: Job) -> None:
    found = geotag(job.read("documents"), job.settings.geotag, job.keep)
    job.write("entities", found.entities)
    job.write("toponyms", found.toponyms)
