"""The `sylar history` stage."""

from functools import partial

from serendip.stages.job import Job
from serendip.sylar.reading.history import read_history
from serendip.sylar.stages.inputs import StageInputs


def run(job: Job) -> None:
    inputs = StageInputs(job, "history_rejects")
    history = inputs.needed("history", partial(read_history, settings=job.settings.history))
    inputs.write_rejects()
    job.write("history", history)
