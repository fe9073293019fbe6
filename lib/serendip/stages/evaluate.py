"""The `evaluate` stage."""

from serendip.evaluation.study import Data, study
from serendip.graph.similarity import CategorySimilarity
from serendip.sources import read_lists
from serendip.stages.backfill import checkins_as_of
from serendip.stages.carried import saved_rankers, tuned_values
from serendip.stages.job import Job
from serendip.warehouse.pieces import Pieces


def run(job: Job) -> None:
    settings = job.settings
    given = read_lists(job.spark, settings.evaluate.lists) if settings.evaluate.lists else None
    tuned = tuned_values(job.warehouse) if settings.tuned else {}
    left_out = study(job, studied(job), settings, given, tuned, saved_rankers(job, "evaluation_rankers"))
    for model, fact in left_out.items():
        job.say(f"Left out {model}, for this data has no {fact}.")


def studied(job: Job) -> Data:
    checkins, pois = checkins_as_of(job.pieces("checkins"), job.settings.as_of), job.pieces("pois")
    if job.settings.as_of:
        pois = Pieces.of(pois.frame.join(checkins.frame, ["region", "poi_id"], "semi"))
    return Data(checkins, pois, CategorySimilarity.from_table(job.warehouse.fetch("category_similarity")))
