"""Lists for every user, by the engine that the settings name."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from serendip.config import Settings
from serendip.config.settings import JOINED_MODELS
from serendip.graph.similarity import CategorySimilarity
from serendip.scoring.contenders import Contender, Tuned, tuned_for
from serendip.scoring.joins import discovery_by_joins
from serendip.scoring.known import Known
from serendip.scoring.learning import with_rankers
from serendip.scoring.lists import list_rows
from serendip.scoring.training import training_region
from serendip.shipping.planning import plan_for
from serendip.shipping.regions import Block, map_regions
from serendip.warehouse.pieces import Pieces
from serendip.warehouse.tables import TABLES


def recommend(
    incidence: DataFrame,
    pois: DataFrame,
    similarity: DataFrame | None = None,
    settings: Settings | None = None,
    checkins: DataFrame | None = None,
) -> DataFrame:
    """The `recommendations` of `settings.model`. Categories need `similarity`, and times `checkins`."""
    settings, counts = settings or Settings(), Pieces.declared(incidence, "incidence")
    known = Known(
        counts,
        Pieces.declared(pois, "pois"),
        None if checkins is None else Pieces.declared(checkins, "checkins"),
        CategorySimilarity.collect(similarity),
        plan_for(counts.frame, settings.scoring),
    )
    return lists_of(ready([settings.model], known, settings, saved={}), known, settings, tuned={}).frame


def ready(
    names: list[str], known: Known, settings: Settings, saved: Mapping[str, str]
) -> dict[str, Contender]:
    """The models, with their rankers. Raises `MissingDataError` where the data cannot serve one."""
    contenders = {name: Contender.named(name, settings) for name in names}
    for name, one in contenders.items():
        known.check(name, one.model)
    return with_rankers(contenders, known, settings, saved)


def lists_of(contenders: Mapping[str, Contender], known: Known, settings: Settings, tuned: Tuned) -> Pieces:
    """Several models' lists in one pass."""
    joined = {name: one.model for name, one in contenders.items() if name in JOINED_MODELS}
    if settings.engine == "kernel" or not joined:
        return _by_kernels(contenders, known, settings, tuned)
    others = {name: one for name, one in contenders.items() if name not in joined}
    incidence = known.counts.frame.toDF(*TABLES["incidence"].columns).where("checkins > 0")
    lists = discovery_by_joins(joined, incidence, known.pois.frame, known.similarity, settings)
    return Pieces.of(lists.union(_by_kernels(others, known, settings, tuned).frame) if others else lists)


def _by_kernels(
    contenders: Mapping[str, Contender], known: Known, settings: Settings, tuned: Tuned
) -> Pieces:
    trained = sum(one.model.trains for one in contenders.values())
    plan = (known.plan if trained < len(contenders) else known.plan.at_most(0)).plus(trained)
    work = partial(_block_lists, contenders, known.similarity, settings, tuned)
    return map_regions(
        known.tables(one.model for one in contenders.values()), plan, work, TABLES["recommendations"]
    )


def _block_lists(
    contenders: Mapping[str, Contender],
    similarity: CategorySimilarity,
    settings: Settings,
    tuned: Tuned,
    block: Block,
) -> Iterator[pa.Table]:
    """Each model that trains has a block to itself. The other blocks share out the users."""
    numbered = training_region(block.tables, similarity, settings)
    block.tables.clear()
    if numbered:
        trained = [name for name, one in contenders.items() if one.model.trains]
        users, names = np.arange(len(numbered.user_ids)), trained[block.number : block.number + 1]
        if not names:
            users = np.array_split(users, block.of - len(trained))[block.number - len(trained)]
            names = [name for name in contenders if name not in trained]
        chosen = {name: contenders[name].with_values(tuned_for(tuned, block.region, name)) for name in names}
        yield from list_rows(numbered, users, chosen, settings.top_n, settings.fallback)
