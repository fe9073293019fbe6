"""The `sylar ratings` stage."""

from serendip.config.content.listening import HistorySettings
from serendip.stages.job import Job
from serendip.sylar.ratings.validation import leave_one_out, scores


def run(job: Job) -> None:
    settings, stamp = job.settings.ratings, job.sources["history"].stamp
    read_with = HistorySettings.model_validate(stamp.settings["history"]) if stamp else job.settings.history
    tables = map(job.read, ("history", "document_terms", "identities", "document_identities"))
    history, document_terms, identities, document_identities = tables
    predictions = leave_one_out(history, document_terms, identities, document_identities, settings, job.keep)
    job.write("predicted_ratings", predictions)
    job.write("rating_scores", scores(job.read("predicted_ratings"), settings, read_with.scale))
    if not job.counts["predicted_ratings"]:
        job.say("The history has no rating whose doc_id is among the documents, so nothing was predicted.")
        return
    errors = job.read("rating_scores").where("metric = 'rmse'").orderBy("value", "method").collect()
    job.say(f"RMSE, leaving one out: {', '.join(f'{row.method} {row.value:.3f}' for row in errors)}.")
