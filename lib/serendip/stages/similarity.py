"""The `similarity` stage."""

from serendip.graph.similarity import similarity_of
from serendip.sources import read_similarity
from serendip.stages.job import Job
from serendip.wording import counted


def run(job: Job) -> None:
    wanted = job.settings.similarity
    given = read_similarity(job.spark, wanted.table) if wanted.table else None
    table, unknown = similarity_of(job.read("pois", whole=True), wanted.model, given)
    job.write("category_similarity", table)
    if unknown:
        lack = f"no row in {wanted.table}" if wanted.table else "no word vector"
        job.say(
            f"With {lack}, {counted(len(unknown), 'category is', 'categories are')} similar to no other: "
            f"{', '.join(unknown[:5])}{', ...' if len(unknown) > 5 else '.'}"
        )
