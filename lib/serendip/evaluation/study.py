"""The whole evaluation: split, lists from the training part, metrics."""

from collections.abc import Callable
from typing import NamedTuple

from pyspark.sql import DataFrame

from serendip.config import Settings
from serendip.evaluation.measuring import metrics_of, tallies_of
from serendip.evaluation.splits import split
from serendip.graph.similarity import CategorySimilarity
from serendip.scoring.recommending import lists_of
from serendip.shipping.planning import plan_for
from serendip.shipping.regions import Keep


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
    keep: Keep | None = None,
    store: Callable[[str, DataFrame], DataFrame] = lambda table, frame: frame,
) -> Evaluation:
    """Scores `evaluate.models`.

    `keep` may hold intermediate results, and `store` save a named table. Each returns its frame re-read.
    """
    settings = settings or Settings()
    settings = settings.model_copy(update={"top_n": max(settings.top_n, *settings.evaluate.cutoffs)})
    categories = CategorySimilarity.collect(similarity)
    wanted = settings.evaluated_models
    usable = [name for name in wanted if categories.rows or not settings.build_model(name).needs]
    models = usable or wanted

    parts = split(checkins, keep)
    plan = plan_for(store("split", parts.rows), settings.scoring)
    training = parts.select("region", "user_id", "poi_id", "train_checkins")
    lists = lists_of(models, training, pois, categories, settings, plan, keep)
    store("evaluation_lists", lists.rows)
    tallies = store("tallies", tallies_of(models, lists, parts, pois, settings, plan))
    return Evaluation(
        parts.rows, lists.rows, metrics_of(tallies), [name for name in wanted if name not in models]
    )
