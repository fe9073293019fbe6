"""The `ingest` stage."""

from dataclasses import replace

from pyspark.sql import functions as F

from serendip.config import Settings
from serendip.sources import ingest
from serendip.stages.appending import append, check_appendable
from serendip.stages.forgotten import Forgotten
from serendip.stages.job import Job


def run(job: Job) -> None:
    if job.append:
        check_appendable(job.settings)
    forgotten = Forgotten.load(job.warehouse)
    # An appended file may never be read again, so all of it is stored and later stages apply `as_of`.
    settings = job.settings if job.append else _ending_at_as_of(job.settings)
    unwanted = forgotten.includes(F.col("user_id")) if forgotten.hashes else None
    new = ingest(job.spark, job.inputs, settings, job.keep, unwanted)
    new = replace(new, rejects=forgotten.erased_from(new.rejects))
    job.counts.update(new.accounting.counts())
    job.say(str(new.accounting))
    if job.append and job.warehouse.state("checkins"):
        append(job, new)
    else:
        job.write("rejects", new.rejects)
        job.write("pois", new.pois)
        job.write("checkins", new.checkins)
    for note in new.notes:
        job.say(note)


def _ending_at_as_of(settings: Settings) -> Settings:
    if not settings.as_of:
        return settings
    end = min(settings.as_of, settings.filter.last_instant or settings.as_of)
    return settings.model_copy(update={"filter": settings.filter.model_copy(update={"end": end})})
