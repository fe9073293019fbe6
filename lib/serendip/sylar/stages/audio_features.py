"""The `sylar audio-features` stage."""

from serendip.stages.job import Job
from serendip.sylar.audio.extraction import audio_features
from serendip.sylar.reading.reader import Reader
from serendip.sylar.stages.inputs import StageInputs


def run(job: Job) -> None:
    inputs = StageInputs(job, "track_rejects")
    analysed = audio_features(inputs.needed("tracks", Reader.tracks), job.settings.audio, job.keep)
    inputs.reject(analysed.rejects, analysed.notes)
    inputs.write_rejects()
    job.write("tracks", analysed.tracks)
    job.write("track_features", analysed.features)
