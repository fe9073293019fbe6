"""The `sylar identity` stage."""

from serendip.stages.job import Job
from serendip.sylar.identity.pipeline import place_identities
from serendip.wording import counted


def run(job: Job) -> None:
    settings = job.settings.identity
    found = place_identities(job.read("documents"), job.used("toponyms"), settings, job.keep)
    for table in ("terms", "document_terms", "identities", "document_identities"):
        job.write(table, getattr(found, table))
    if job.counts["identities"] and not settings.radius_km:
        job.say(f"The documents' spread suggests a radius of {found.radius_km:g} km (identity.radius_km).")
    if job.counts["identities"] == settings.max_identities:
        job.say(
            "There are as many identities as identity.max_identities allows, so documents may lie far from "
            "theirs. Raise it, or identity.radius_km."
        )
    if unplaced := job.counts["document_terms"] - job.counts["document_identities"]:
        remedy = (
            "" if "toponyms" in job.sources else " Give coordinates, or run `serendip sylar geotag` first."
        )
        job.say(f"No identity has the {counted(unplaced, 'document')} without a position.{remedy}")
