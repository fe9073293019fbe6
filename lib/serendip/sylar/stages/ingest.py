"""The `sylar ingest` stage."""

from serendip.stages.job import Job
from serendip.sylar.reading.reader import Reader
from serendip.sylar.stages.inputs import StageInputs


def run(job: Job) -> None:
    inputs = StageInputs(job, "document_rejects")
    documents = inputs.needed("documents", Reader.documents)
    inputs.write_rejects()
    job.write("documents", documents)
