"""The `ingest` stage."""

from dataclasses import replace
from functools import reduce
from operator import or_

from pyspark.sql import functions as F

from serendip.sources import ingest
from serendip.stages.appending import append, check_appendable
from serendip.stages.backfill import is_later
from serendip.stages.forgotten import Forgotten
from serendip.stages.job import Job


def run(job: Job) -> None:
    if job.append:
        check_appendable(job.settings)
    forgotten = Forgotten.load(job.warehouse)
    unwanted = [is_later(job.settings.as_of)] if job.settings.as_of else []
    unwanted += [forgotten.includes(F.col("user_id"))] if forgotten.hashes else []
    new = ingest(job.spark, job.inputs, job.settings, job.keep, reduce(or_, unwanted) if unwanted else None)
    new = replace(new, rejects=forgotten.erased_from(new.rejects))
    job.counts.update(new.accounting.counts())
    job.say(str(new.accounting))
    if job.append and "checkins" in job.before:
        append(job, new)
    else:
        job.write("rejects", new.rejects)
        job.write("pois", new.pois)
        job.write("checkins", new.pieces)
    for note in new.notes:
        job.say(note)
