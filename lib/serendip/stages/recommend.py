"""The `recommend` stage."""

from serendip.errors import CheckError
from serendip.scoring.known import Everywhere, Known
from serendip.scoring.learning import ranker_rows
from serendip.scoring.recommending import lists_of, ready
from serendip.shipping.planning import plan_for, region_sizes
from serendip.stages.carried import saved_rankers, tuned_values
from serendip.stages.job import Job
from serendip.stages.similarity import stored_similarity
from serendip.warehouse.pieces import Pieces
from serendip.wording import counted


def run(job: Job) -> None:
    settings, known = job.settings, _known(job)
    tuned = tuned_values(job.warehouse) if settings.tuned else {}
    contenders = ready(
        [settings.model], known, settings, saved_rankers(job, "rankers", retrain=settings.retrain)
    )
    lists = lists_of(contenders, known, settings, tuned)
    if settings.check.min_served_share > 0 and "recommendations" in job.before:
        lists = lists.kept(job.keep)
        _refuse_collapse(job, lists)
    job.write("rankers", ranker_rows(contenders))
    job.write("recommendations", lists)


def _known(job: Job) -> Known:
    incidence = job.pieces("incidence")
    return Known(
        incidence,
        job.pieces("pois"),
        job.pieces("checkins"),
        stored_similarity(job),
        plan_for(incidence.frame, job.settings.scoring),
        Everywhere.on(job, "incidence"),
    )


def _refuse_collapse(job: Job, lists: Pieces) -> None:
    before = region_sizes(job.read("recommendations", whole=True).where("rank = 1"))
    untouched = sum(users for region, users in before.items() if job.regions and region not in job.regions)
    after = lists.select("rank").frame.where("rank = 1").count() + untouched
    share = job.settings.check.min_served_share
    if after < share * sum(before.values()):
        raise CheckError(
            f"The new lists serve {counted(after, 'user')} and the published ones {sum(before.values()):,}, "
            "so the published ones stay. Check the input, or lower "
            f"check.min_served_share from {share:g} if this is meant."
        )
