"""The `tune` stage."""

from serendip.evaluation.tuning import tuning_of
from serendip.stages.carried import tuned_values
from serendip.stages.evaluate import studied
from serendip.stages.job import Job


def run(job: Job) -> None:
    job.write("tuning", tuning_of(studied(job), job.settings, job.keep))
    for model, values in tuned_values(job.warehouse)[None].items():
        best = ", ".join(f"{setting} = {value}" for setting, value in values.items())
        job.say(f"Best {job.settings.tune.metric} for {model} over all regions: {best}.")
    if not job.settings.tuned:
        job.say("To make lists with each region's best values, set tuned = true.")
