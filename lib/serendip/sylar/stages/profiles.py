"""The `sylar profiles` stage."""

from functools import partial

from serendip.stages.job import Job
from serendip.sylar.reading.profiles import read_profiles
from serendip.sylar.stages.inputs import StageInputs


def run(job: Job) -> None:
    inputs = StageInputs(job, "profile_rejects")
    profiles = inputs.needed("profiles", partial(read_profiles, settings=job.settings.geotag))
    inputs.write_rejects()
    job.write("profiles", profiles)
