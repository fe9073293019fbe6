"""Reads the inputs into `checkins`, `pois` and `rejects`."""

from serendip.sources import ingest
from serendip.stages.job import Job


def run(job: Job) -> None:
    ingested = ingest(job.spark, job.inputs, job.settings, job.keep)
    job.write("checkins", ingested.checkins)
    job.write("pois", ingested.pois)
    job.write("rejects", ingested.rejects)
    job.counts.update(ingested.accounting.counts())
    for sentence in (str(ingested.accounting), *ingested.notes):
        job.say(sentence)
