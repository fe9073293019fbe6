"""The `sylar anomaly` stage."""

from serendip.stages.job import Job
from serendip.sylar.anomaly.adding import with_surprises
from serendip.sylar.anomaly.pipeline import find_surprises
from serendip.sylar.reading.lists import read_lists
from serendip.sylar.stages.inputs import StageInputs
from serendip.warehouse.content.anomaly import TRACK_LISTS


def run(job: Job) -> None:
    inputs, settings = StageInputs(job, "list_rejects"), job.settings.anomaly
    lists, history = inputs.optional("lists", read_lists), job.used("history")
    found = find_surprises(job.read("tracks"), job.read("track_features"), history, settings, job.keep)
    inputs.write_rejects()
    job.write("anomalies", found.anomalies)
    job.write("track_surprises", found.track_surprises)
    job.write(
        "track_lists",
        TRACK_LISTS.arrow.empty_table()
        if lists is None
        else with_surprises(lists, job.read("track_surprises"), settings, history, job.used("receptiveness")),
    )
    for note in found.notes:
        job.say(note)
