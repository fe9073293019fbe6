"""The `sylar playlists` stage."""

from functools import partial

from pyspark.sql import functions as F

from serendip.stages.job import Job
from serendip.sylar.playlists.compiling import playlists
from serendip.sylar.reading.listeners import read_listeners
from serendip.sylar.stages.inputs import StageInputs, geotag_settings
from serendip.wording import counted


def run(job: Job) -> None:
    inputs = StageInputs(job, "listener_rejects")
    settings = job.settings.model_copy(update={"geotag": geotag_settings(job)})
    read = partial(read_listeners, stops=settings.playlists.length, gazetteer=settings.geotag)
    stops = inputs.needed("listeners", read)
    made = job.keep(playlists(stops, {table: job.read(table) for table in job.sources}, settings, job.keep))
    inputs.write_rejects()
    job.write("stops", stops)
    job.write("playlists", made)

    lengths = stops.where(F.col("stop") == 0).join(made.groupBy("user_id").count(), "user_id", "left")
    length = F.coalesce("count", F.lit(0))
    short, empty = lengths.agg(
        F.count_if(length < settings.playlists.length), F.count_if(length == 0)
    ).collect()[0]
    if empty and job.read("document_identities").isEmpty():
        job.say("No document has a position. Give coordinates, or texts that name places.")
    elif short:
        job.say(
            f"Too few unheard stories are near {counted(short, 'listener')}: {empty:,} got no playlist, and "
            f"{short - empty:,} a short one. Add articles, or raise suitability.small_km to at most 180."
        )
