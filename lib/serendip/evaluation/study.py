"""The whole evaluation: split, lists from the training part, metrics."""

from collections.abc import Callable
from typing import NamedTuple

from pyspark.sql import DataFrame

from serendip.config import Settings
from serendip.evaluation.measuring import metrics_of, tallies_of
from serendip.evaluation.splits import split, training_incidence
from serendip.graph.similarity import CategorySimilarity
from serendip.scoring.planning import plan_for
from serendip.scoring.recommending import lists_of


class Evaluation(NamedTuple):
    """The three tables, and the models that were left out for want of categories."""

    split: DataFrame
    lists: DataFrame
    metrics: DataFrame
    left_out: list[str]


def evaluate(
    checkins: DataFrame,
    pois: DataFrame,
    similarity: DataFrame | None = None,
    settings: Settings | None = None,
    store: Callable[[str, DataFrame], DataFrame] = lambda table, frame: frame,
) -> Evaluation:
    """Scores `evaluate.models`. `store` may save each step's table and return it re-read."""
    settings = settings or Settings()
    settings = settings.model_copy(update={"top_n": max(settings.top_n, *settings.evaluate.cutoffs)})
    categories = CategorySimilarity.collect(similarity)
    wanted = settings.evaluated_models
    usable = [name for name in wanted if categories.rows or not settings.build_model(name).needs_categories]
    models = usable or wanted

    parts = store("split", split(checkins))
    plan = plan_for(parts, settings.scoring)
    lists = store(
        "evaluation_lists", lists_of(models, training_incidence(parts), pois, categories, settings, plan)
    )
    tallies = store("tallies", tallies_of(models, lists, parts, pois, settings, plan))
    return Evaluation(parts, lists, metrics_of(tallies), [name for name in wanted if name not in models])
