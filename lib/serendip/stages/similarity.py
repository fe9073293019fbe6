"""The `similarity` stage."""

from serendip.graph.similarity import CategorySimilarity, categories_of, similarity_of
from serendip.sources import read_similarity
from serendip.stages.job import Job
from serendip.warehouse.tables import TABLES
from serendip.wording import counted


def run(job: Job) -> None:
    wanted, categories = job.settings.similarity, categories_of(job.read("pois", whole=True))
    if job.regions is not None:
        stored = job.warehouse.fetch("category_similarity", ["category_a"])["category_a"].unique()
        if set(stored.to_pylist()) == set(categories):
            job.add("category_similarity", TABLES["category_similarity"].arrow.empty_table())
            return
    given = read_similarity(job.spark, wanted.table) if wanted.table else None
    table, unknown = similarity_of(job.spark, categories, wanted.model, given)
    job.write("category_similarity", table)
    if unknown:
        lack = f"no row in {wanted.table}" if wanted.table else "no word vector"
        job.say(
            f"With {lack}, {counted(len(unknown), 'category is', 'categories are')} similar to no other: "
            f"{', '.join(unknown[:5])}{', ...' if len(unknown) > 5 else '.'}"
        )


def stored_similarity(job: Job) -> CategorySimilarity:
    return CategorySimilarity.from_table(job.warehouse.fetch("category_similarity"))
