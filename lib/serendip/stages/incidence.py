"""The `incidence` stage."""

from serendip.graph.incidence import incidence
from serendip.stages.backfill import checkins_as_of
from serendip.stages.job import Job


def run(job: Job) -> None:
    job.write("incidence", incidence(checkins_as_of(job.pieces("checkins"), job.settings.as_of).frame))
