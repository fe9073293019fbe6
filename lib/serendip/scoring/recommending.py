"""Lists for every user, by the engine that the settings name."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial, reduce

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from serendip.config import Settings
from serendip.config.settings import JOINED_MODELS
from serendip.errors import MissingDataError
from serendip.graph.similarity import CategorySimilarity
from serendip.models import Model
from serendip.scoring.joins import discovery_by_joins
from serendip.scoring.lists import list_rows
from serendip.scoring.numbering import number_region
from serendip.scoring.planning import Plan, plan_for
from serendip.scoring.shipping import Block, map_regions
from serendip.warehouse.tables import LISTS, as_declared


def recommend(
    incidence: DataFrame,
    pois: DataFrame,
    similarity: DataFrame | None = None,
    settings: Settings | None = None,
) -> DataFrame:
    """The `recommendations` of `settings.model`. Only a model that needs categories needs `similarity`."""
    settings = settings or Settings()
    return lists_of([settings.model], incidence, pois, CategorySimilarity.collect(similarity), settings)


def lists_of(
    names: Sequence[str],
    incidence: DataFrame,
    pois: DataFrame,
    similarity: CategorySimilarity,
    settings: Settings,
    plan: Plan | None = None,
) -> DataFrame:
    """The lists of several models, which share one pass over the data."""
    incidence, pois = (
        as_declared(incidence, "incidence"),
        as_declared(pois, "pois", "region", "poi_id", "category"),
    )
    models = {name: settings.build_model(name) for name in names}
    for name, model in models.items():
        if model.needs_categories and not similarity.rows:
            raise MissingDataError(
                f"{name} needs the POIs' categories, and there are none. Ingest check-ins with a category "
                "column or with --pois, or set model = 'discovery_v1'."
            )
    joined = {
        name: models.pop(name) for name in names if settings.engine == "joins" and name in JOINED_MODELS
    }
    parts = [discovery_by_joins(joined, incidence, pois, similarity, settings)] if joined else []
    if models:
        tables = {"incidence": incidence, "pois": pois}
        work = partial(_block_lists, models, similarity, settings)
        parts.append(map_regions(tables, plan or plan_for(incidence, settings.scoring), work, LISTS))
    return reduce(lambda left, right: left.union(right), parts)


def _block_lists(
    models: Mapping[str, Model], similarity: CategorySimilarity, settings: Settings, block: Block
) -> Iterator[pa.RecordBatch]:
    if "incidence" in block.tables:
        numbered = number_region(
            block.tables.pop("incidence"), block.tables.pop("pois", None), similarity, settings
        )
        users = np.array_split(np.arange(len(numbered.user_ids)), block.of)[block.number]
        yield from list_rows(block.region, numbered, users, models, settings.top_n, settings.fallback)
