"""The `recommend` stage."""

from pyspark.sql import DataFrame

from serendip.errors import CheckError
from serendip.scoring.recommending import recommend
from serendip.shipping.planning import region_sizes
from serendip.stages.job import Job
from serendip.wording import counted


def run(job: Job) -> None:
    settings = job.settings
    if "model" not in settings.model_fields_set and not job.warehouse.count("category_similarity"):
        job.say(
            f"{settings.model} needs categories and these POIs have none, so the lists are discovery_v1's."
        )
        settings = settings.model_copy(update={"model": "discovery_v1"})
    is_checked = settings.check.min_served_share > 0 and "recommendations" in job.before
    tables = (job.read("incidence"), job.read("pois"), job.read("category_similarity"))
    lists = recommend(*tables, settings, job.keep if is_checked else None)
    if is_checked:
        _refuse_collapse(job, lists)
    job.write("recommendations", lists)


def _refuse_collapse(job: Job, lists: DataFrame) -> None:
    before = region_sizes(job.read("recommendations", whole=True).where("rank = 1"))
    untouched = sum(users for region, users in before.items() if job.regions and region not in job.regions)
    after = lists.where("rank = 1").count() + untouched
    share = job.settings.check.min_served_share
    if after < share * sum(before.values()):
        raise CheckError(
            f"The new lists serve {counted(after, 'user')} and the published ones {sum(before.values()):,}, "
            "so the published ones stay. Check the input, or lower "
            f"check.min_served_share from {share:g} if this is meant."
        )
