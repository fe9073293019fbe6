"""The whole evaluation: split, lists from the training part, metrics and their uncertainty."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
from pyspark.sql import DataFrame

from serendip.config import Settings
from serendip.evaluation.given import given_lists
from serendip.evaluation.measuring import measure
from serendip.evaluation.pairing import paired_sums
from serendip.evaluation.significance import uncertainty
from serendip.evaluation.splits import split
from serendip.evaluation.tallies import metrics_from
from serendip.graph.similarity import CategorySimilarity
from serendip.scoring.contenders import Tuned
from serendip.scoring.known import Everywhere, Known
from serendip.scoring.learning import ranker_rows
from serendip.scoring.recommending import lists_of, ready
from serendip.shipping.planning import plan_for
from serendip.warehouse.pieces import Keep, Pieces
from serendip.warehouse.shelf import Shelf, Unsaved
from serendip.warehouse.tables import TABLES, as_declared

TRAINING = ("region", "user_id", "poi_id", "train_checkins")


class Data(NamedTuple):
    """What is studied."""

    checkins: Pieces
    pois: Pieces
    similarity: CategorySimilarity

    @classmethod
    def of(cls, checkins: DataFrame, pois: DataFrame, similarity: DataFrame | None) -> "Data":
        tables = Pieces.declared(checkins, "checkins"), Pieces.declared(pois, "pois")
        return cls(*tables, CategorySimilarity.collect(similarity))


class Evaluation(NamedTuple):
    """The tables, and what the data lacks for each model that was `left_out`."""

    split: DataFrame
    lists: DataFrame
    metrics: DataFrame
    user_metrics: DataFrame
    intervals: DataFrame
    comparisons: DataFrame
    left_out: dict[str, str]


def evaluate(
    checkins: DataFrame,
    pois: DataFrame,
    similarity: DataFrame | None = None,
    settings: Settings | None = None,
    keep: Keep | None = None,
    lists: DataFrame | None = None,
) -> Evaluation:
    """Scores `evaluate.models` and any `lists` made elsewhere. `keep` stores a frame and reads it again."""
    shelf = Unsaved(checkins.sparkSession, keep)
    left_out = study(shelf, Data.of(checkins, pois, similarity), settings or Settings(), lists, {}, {})
    names = ("split", "evaluation_lists", "metrics", "user_metrics", "intervals", "comparisons")
    return Evaluation._make([*(shelf.pieces(name).frame for name in names), left_out])


def study(
    shelf: Shelf,
    data: Data,
    settings: Settings,
    given: DataFrame | None,
    tuned: Tuned,
    saved: Mapping[str, str],
) -> dict[str, str]:
    """Fills `shelf`, and returns what the data lacks for each model that was left out."""
    settings = with_long_enough_lists(settings)
    parts, history = split(data.checkins, settings.evaluate)
    shelf.write("split", parts)
    parts = shelf.pieces("split")
    plan = plan_for(parts.frame, settings.scoring)
    everywhere = Everywhere.on(shelf, "split")
    known = Known(parts.select(*TRAINING), data.pois, history, data.similarity, plan, everywhere)

    models, left_out = usable(settings.evaluated_models, known, settings)
    others, names = None, list[str]()
    if given is not None:
        origin = settings.evaluate.lists or "The table of lists"
        others, names = given_lists(given, parts.frame, settings.top_n, models, origin, shelf.keep)
    contenders = ready(models, known, settings, saved)
    lists = lists_of(contenders, known, settings, tuned)
    shelf.write("evaluation_rankers", ranker_rows(contenders))
    shelf.write(
        "evaluation_lists",
        lists if others is None else lists.frame.union(as_declared(others, "evaluation_lists")),
    )

    models += names
    results = measure(models, shelf.pieces("evaluation_lists"), parts, data.pois, settings, plan, shelf.keep)
    for table, rows in results.items():
        shelf.write(table, rows)
    _conclude(shelf, models, max(settings.evaluate.cutoffs))
    return left_out


def with_long_enough_lists(settings: Settings) -> Settings:
    return settings.model_copy(update={"top_n": max(settings.top_n, *settings.evaluate.cutoffs)})


def usable(names: Sequence[str], known: Known, settings: Settings) -> tuple[list[str], dict[str, str]]:
    """The models that the data can serve, and what it lacks for the others. It must serve at least one."""
    lacking = {name: facts[0] for name in names if (facts := known.lacking(settings.build_model(name)))}
    if len(lacking) == len(names):
        known.check(names[0], settings.build_model(names[0]))
    return [name for name in names if name not in lacking], dict(lacking)


def as_table(frame: pd.DataFrame, table: str) -> pa.Table:
    return pa.Table.from_pandas(frame[TABLES[table].columns], TABLES[table].arrow, preserve_index=False)


def _conclude(shelf: Shelf, models: Sequence[str], n: int) -> None:
    """The tables about all regions, changed or not. The driver makes them from sums of a bounded size."""
    tallies = shelf.pieces("tallies", whole=True).collected().to_pandas()
    lists = tallies.loc[(tallies["metric"] == "user_coverage") & (tallies["n"] == n), "count"].sum()
    intervals, comparisons = uncertainty(
        paired_sums(shelf.pieces("user_metrics", whole=True), models, lists), models, n
    )
    for table, frame in {
        "intervals": intervals,
        "comparisons": comparisons,
        "metrics": metrics_from(tallies),
    }.items():
        shelf.write(table, as_table(frame, table), whole=True)
