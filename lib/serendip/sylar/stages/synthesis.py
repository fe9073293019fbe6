"""The `sylar synthesis` stage."""

from serendip.stages.job import Job
from serendip.sylar.reading.reader import Reader
from serendip.sylar.stages.inputs import StageInputs
from serendip.sylar.synthesis.pipeline import synthesise
from serendip.warehouse.tables import TABLES


def run(job: Job) -> None:
    inputs, by_tags = StageInputs(job, "pair_rejects"), job.settings.content.by_tags
    pairs = None if by_tags else inputs.optional("pairs", Reader.pairs)
    has_saved = not by_tags and "synthesis_model" in job.before and job.warehouse.count("synthesis_model")
    music = synthesise(
        job.read("documents"),
        job.read("tracks"),
        job.read("track_features"),
        job.settings.synthesis,
        job.keep,
        pairs=pairs,
        saved=job.read("synthesis_model") if has_saved else None,
        toponyms=job.used("toponyms"),
    )
    inputs.write_rejects()
    for table in ("synthesis_model", "synthesis_metrics", "areas", "area_music", "document_music"):
        rows, nothing = getattr(music, table), TABLES[table].arrow.empty_table()
        if rows is None and table in job.before:
            # What was learned before stays, under this run's stamp.
            job.add(table, nothing)
        else:
            job.write(table, nothing if rows is None else rows)
    for note in music.notes:
        job.say(note)
