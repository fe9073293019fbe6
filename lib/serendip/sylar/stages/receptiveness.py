"""The `sylar receptiveness` stage."""

from functools import partial

from serendip.stages.job import Job
from serendip.sylar.reading.interests import read_interests
from serendip.sylar.receptiveness.estimating import correlations, receptiveness
from serendip.sylar.receptiveness.items import Items, stories, tagged
from serendip.sylar.receptiveness.serendipity import seren_scores
from serendip.sylar.stages.inputs import StageInputs


def run(job: Job) -> None:
    inputs, settings = StageInputs(job, "interest_rejects"), job.settings.receptiveness
    interests = inputs.optional("interests", partial(read_interests, settings=settings))
    history, predicted = job.read("history"), job.used("predicted_ratings")
    users = receptiveness(
        history, settings, job.keep, items=_items(job), interests=interests, predicted_ratings=predicted
    )
    inputs.write_rejects()
    job.write("receptiveness", users)
    job.write("receptiveness_correlations", correlations(job.read("receptiveness")))
    job.write("seren_scores", seren_scores(history))


def _items(job: Job) -> list[Items]:
    """The kinds of item that were heard, and whose words are known."""
    vectors, terms, tracks = map(job.used, ("document_terms", "terms", "tracks"))
    heard = (
        job.read("history").selectExpr("count(doc_id) AS stories", "count(track_id) AS tracks").collect()[0]
    )
    items = []
    if heard.stories and vectors is not None and terms is not None:
        items.append(stories(vectors, terms))
    if heard.tracks and tracks is not None:
        items.append(tagged(tracks, job.keep))
    return items
