"""The `recommend` stage."""

from serendip.scoring.recommending import recommend
from serendip.stages.job import Job


def run(job: Job) -> None:
    settings = job.settings
    if not job.sources["category_similarity"].rows and "model" not in settings.model_fields_set:
        job.say(
            f"{settings.model} needs categories and these POIs have none, so the lists are discovery_v1's."
        )
        settings = settings.model_copy(update={"model": "discovery_v1"})
    lists = recommend(job.read("incidence"), job.read("pois"), job.read("category_similarity"), settings)
    job.write("recommendations", lists)
