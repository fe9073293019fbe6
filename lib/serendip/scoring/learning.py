"""Trains the models that learn across regions, on a sample of a bounded size."""

import pickle
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import accumulate
from math import sqrt

import pyarrow as pa

from serendip.config import Settings
from serendip.graph.similarity import CategorySimilarity
from serendip.models.base import Learner
from serendip.scoring.contenders import Contender
from serendip.scoring.known import Known
from serendip.scoring.training import training_region
from serendip.shipping.planning import Plan
from serendip.shipping.regions import Block, map_regions
from serendip.warehouse.table import Table
from serendip.warehouse.tables import TABLES

_ENOUGH_PAIRS = 500_000
_EXAMPLES = Table("region string, examples binary", "The training rows of one region.")


def with_rankers(
    contenders: Mapping[str, Contender], known: Known, settings: Settings, saved: Mapping[str, str]
) -> dict[str, Contender]:
    """Gives each learner its ranker: the one that is `saved` under its name, or else a new one."""
    return {
        name: one._replace(ranker=saved.get(name) or learned(one.model, known, settings))
        if isinstance(one.model, Learner)
        else one
        for name, one in contenders.items()
    }


def ranker_rows(contenders: Mapping[str, Contender]) -> pa.Table:
    rows = [{"model": name, "ranker": one.ranker} for name, one in contenders.items() if one.ranker]
    return pa.Table.from_pylist(rows, TABLES["rankers"].arrow)


def learned(model: Learner, known: Known, settings: Settings) -> str:
    shares = _shares(known.plan.sizes)
    budgets = {region: round(share * model.training_rows) for region, share in shares.items()}
    plan = Plan.apart(budgets)
    work = partial(_examples, model, budgets, known.similarity, settings)
    found = map_regions(known.tables([model], tastes=False), plan, work, _EXAMPLES).collected()
    return model.train([pickle.loads(part) for part in found.sort_by("region")["examples"].to_pylist()])


def _shares(sizes: Mapping[str, int]) -> dict[str, float]:
    """The largest regions until they suffice, and the 2nd, 4th, 8th and so on, to have some of every size."""
    regions = sorted(sizes, key=lambda region: (-sizes[region], region))
    before = accumulate((sizes[region] for region in regions), initial=0)
    weights = {
        region: sqrt(sizes[region])
        for place, (region, pairs) in enumerate(zip(regions, before, strict=False), start=1)
        if pairs < _ENOUGH_PAIRS or place.bit_count() == 1
    }
    total = sum(weights.values())
    return {region: weight / total for region, weight in weights.items()}


def _examples(
    model: Learner,
    budgets: Mapping[str, int],
    similarity: CategorySimilarity,
    settings: Settings,
    block: Block,
) -> Iterator[pa.Table]:
    if numbered := training_region(block.tables, similarity, settings):
        yield pa.table({"examples": [pickle.dumps(model.examples(numbered.region, budgets[block.region]))]})
