"""Scores a table of lists against a split, region by region on the executors."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from serendip.config import Settings
from serendip.evaluation.tallies import metrics_from, tally
from serendip.evaluation.trial import Trial
from serendip.geography import unit_vectors
from serendip.graph.similarity import CategorySimilarity
from serendip.models.base import NO_POI
from serendip.models.lists import contained
from serendip.scoring.numbering import Numbered, number_region, numbers_of
from serendip.shipping.planning import Plan
from serendip.shipping.regions import Block, Shippable, map_regions
from serendip.warehouse.tables import TABLES, as_declared


def tallies_of(
    models: Sequence[str], lists: Shippable, split: Shippable, pois: DataFrame, settings: Settings, plan: Plan
) -> DataFrame:
    """The `tallies` of the lists of `models`."""
    tables = {
        "split": split,
        "lists": lists.select("region", "model", "user_id", "rank", "poi_id", "neighbour_visitors"),
        "pois": Shippable(as_declared(pois, "pois", "region", "poi_id", "category", "latitude", "longitude")),
    }
    work = partial(_block_tallies, tuple(models), settings)
    return map_regions(tables, plan.at_most(len(models)), work, TABLES["tallies"]).rows


def metrics_of(tallies: DataFrame) -> DataFrame:
    """The `metrics` table. It is worked out on the driver, for tallies grow with the regions alone."""
    metrics = metrics_from(tallies.toArrow().to_pandas())
    table = pa.Table.from_pandas(metrics, TABLES["metrics"].arrow, preserve_index=False)
    return tallies.sparkSession.createDataFrame(table, TABLES["metrics"].schema)


def _block_tallies(models: Sequence[str], settings: Settings, block: Block) -> Iterator[pa.Table]:
    """A large region's blocks share out the models."""
    split, pois = block.tables["split"], block.tables["pois"]
    numbered = number_region(
        split.rename_columns({"train_checkins": "checkins"}),
        pois,
        CategorySimilarity({}, np.empty((0, 0))),
        settings,
    )
    poi_count = max(len(pois), len(numbered.poi_ids))
    rows = [
        (model, n, *row)
        for model, trial in _trials(models[block.number :: block.of], block, numbered, settings)
        for n in sorted(set(settings.evaluate.cutoffs))
        for row in tally(trial.top(n), poi_count)
    ]
    yield pa.table(
        [np.array(column) for column in zip(*rows, strict=True)], names=TABLES["tallies"].columns[1:]
    )


def _trials(
    models: Sequence[str], block: Block, numbered: Numbered, settings: Settings
) -> Iterator[tuple[str, Trial]]:
    users, width = np.arange(len(numbered.user_ids)), max(settings.evaluate.cutoffs)
    train, test = (block.tables["split"][f"{part}_checkins"].to_numpy() for part in ("train", "test"))
    truth = numbered.matrix_of((test > 0) & (train == 0))
    details = numbered.details
    facts = {
        "popular": settings.build_model("popularity").rank(numbered.region, users, width).pois,
        "truth": np.diff(truth.indptr),
        "categories": details["category"].chunk(0).indices.fill_null(-1).to_numpy(),
        "positions": unit_vectors(details["latitude"].to_numpy(), details["longitude"].to_numpy()),
    }
    pois, explained = _as_matrices(block.tables.get("lists"), models, numbered, width)
    for index, model in enumerate(models):
        hits = contained(pois[index], truth.indptr, truth.indices, len(numbered.poi_ids))
        yield model, Trial(pois[index], hits, explained[index], **facts)


def _as_matrices(
    lists: pa.Table | None, models: Sequence[str], numbered: Numbered, width: int
) -> tuple[np.ndarray, np.ndarray]:
    """The listed POIs, and whether each is explained, by model, user and rank."""
    pois = np.full((len(models), len(numbered.user_ids), width), NO_POI, np.int32)
    explained = np.zeros(pois.shape, bool)
    if lists is not None:
        model, position = numbers_of(lists["model"], pa.array(models)), lists["rank"].to_numpy() - 1
        wanted = (model >= 0) & (position < width)
        cells = (model[wanted], numbers_of(lists["user_id"], numbered.user_ids)[wanted], position[wanted])
        pois[cells] = numbers_of(lists["poi_id"], numbered.poi_ids)[wanted]
        explained[cells] = lists["neighbour_visitors"].to_numpy()[wanted] > 0
    return pois, explained
