"""The `evaluate` stage."""

from serendip.errors import WarehouseError
from serendip.evaluation.study import Data, study
from serendip.sources import read_lists
from serendip.stages.backfill import checkins_as_of
from serendip.stages.carried import saved_rankers, tuned_values
from serendip.stages.job import Job
from serendip.stages.similarity import stored_similarity
from serendip.warehouse.pieces import Pieces


def run(job: Job) -> None:
    settings = job.settings
    given = read_lists(job.spark, settings.evaluate.lists) if settings.evaluate.lists else None
    tuned = tuned_values(job.warehouse) if settings.tuned else {}
    if tuned:
        _refuse_other_split(job)
    left_out = study(job, studied(job), settings, given, tuned, saved_rankers(job, "evaluation_rankers"))
    for model, fact in left_out.items():
        job.say(f"Left out {model}, for this data has no {fact}.")


def _refuse_other_split(job: Job) -> None:
    """The validation part of one split may hold the test part of another."""
    wanted = job.settings.evaluate.model_dump(mode="json")
    used = job.warehouse.written("tuning").settings.get("evaluate", wanted)
    if any(used[key] != wanted[key] for key in ("split", "cut")):
        raise WarehouseError(
            "The tuned values were chosen under another evaluate.split or evaluate.cut, so they may have "
            "seen this test part. Run `serendip tune` with the same settings first."
        )


def studied(job: Job) -> Data:
    checkins, pois = checkins_as_of(job.pieces("checkins"), job.settings.as_of), job.pieces("pois")
    if job.settings.as_of:
        pois = Pieces.of(pois.frame.join(checkins.frame, ["region", "poi_id"], "semi"))
    return Data(checkins, pois, stored_similarity(job))
