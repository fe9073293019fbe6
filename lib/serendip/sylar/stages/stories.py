"""The `sylar stories` stage."""

from serendip.stages.job import Job
from serendip.sylar.identity.stories import place_stories
from serendip.sylar.reading.reader import Reader
from serendip.sylar.stages.inputs import StageInputs, geotag_settings


def run(job: Job) -> None:
    inputs, toponyms = StageInputs(job, "story_rejects"), job.used("toponyms")
    stories = place_stories(
        inputs.needed("places", Reader.places),
        job.read("documents"),
        job.read("identities"),
        job.read("document_identities"),
        job.settings.stories,
        toponyms=toponyms,
        geotag_settings=None if toponyms is None else geotag_settings(job),
        keep=job.keep,
    )
    inputs.write_rejects()
    job.write("place_stories", stories)
    if toponyms is None:
        job.say("GH lists nothing without the documents' toponyms. Run `serendip sylar geotag` first.")
