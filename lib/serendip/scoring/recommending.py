"""Lists for every user, by the engine that the settings name."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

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
from serendip.shipping.packing import looked_up
from serendip.shipping.planning import Plan, plan_for
from serendip.shipping.regions import Block, Keep, Shippable, map_regions
from serendip.warehouse.tables import TABLES, as_declared


def recommend(
    incidence: DataFrame,
    pois: DataFrame,
    similarity: DataFrame | None = None,
    settings: Settings | None = None,
    keep: Keep | None = None,
) -> DataFrame:
    """The `recommendations` of `settings.model`. Only a model that needs categories needs `similarity`.

    `keep` stores a DataFrame and returns it re-read. With it, the lists are made only once.
    """
    settings, incidence = settings or Settings(), as_declared(incidence, "incidence")
    categories, plan = CategorySimilarity.collect(similarity), plan_for(incidence, settings.scoring)
    return lists_of([settings.model], Shippable(incidence), pois, categories, settings, plan, keep).rows


def lists_of(
    names: Sequence[str],
    counts: Shippable,
    pois: DataFrame,
    similarity: CategorySimilarity,
    settings: Settings,
    plan: Plan,
    keep: Keep | None,
) -> Shippable:
    """Several models' lists in one pass. `counts` is like `incidence`, but its check-ins may be 0."""
    pois = as_declared(pois, "pois", "region", "poi_id", "category")
    models = {name: settings.build_model(name) for name in names}
    for name, model in models.items():
        if "categories" in model.needs and not similarity.rows:
            raise MissingDataError(
                f"{name} needs the POIs' categories, and there are none. Ingest check-ins with a category "
                "column or with --pois, or set model = 'discovery_v1'."
            )
    joined = {
        name: models.pop(name) for name in names if settings.engine == "joins" and name in JOINED_MODELS
    }
    tables, work = (
        {"counts": counts, "pois": Shippable(pois)},
        partial(_block_lists, models, similarity, settings),
    )
    if not joined:
        return map_regions(tables, plan, work, TABLES["recommendations"], keep)
    incidence = counts.rows.toDF(*TABLES["incidence"].columns).where("checkins > 0")
    lists = discovery_by_joins(joined, incidence, pois, similarity, settings)
    if models:
        lists = lists.union(map_regions(tables, plan, work, TABLES["recommendations"]).rows)
    return Shippable(keep(lists) if keep else lists)


def _block_lists(
    models: Mapping[str, Model], similarity: CategorySimilarity, settings: Settings, block: Block
) -> Iterator[pa.Table]:
    incidence = _visited(*block.tables.pop("counts").columns)
    if len(incidence):
        numbered = number_region(incidence, block.tables.pop("pois", None), similarity, settings)
        users = np.array_split(np.arange(len(numbered.user_ids)), block.of)[block.number]
        yield from list_rows(numbered, users, models, settings.top_n, settings.fallback)


def _visited(users: pa.ChunkedArray, pois: pa.ChunkedArray, checkins: pa.ChunkedArray) -> pa.Table:
    """A user with no check-in must not count among the region's users."""
    rows = np.flatnonzero(checkins.to_numpy())
    if len(rows) < len(checkins):
        users, pois = (
            looked_up(ids.chunk(0).dictionary, ids.chunk(0).indices.take(rows)) for ids in (users, pois)
        )
    return pa.table({"user_id": users, "poi_id": pois, "checkins": checkins.take(rows)})
