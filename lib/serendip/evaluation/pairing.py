"""Sums each model's metrics over the users that it shares with each other, in a bounded number of groups."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyspark.sql import functions as F
from scipy.sparse import csr_array

from serendip.evaluation.metrics import ACCURACY
from serendip.scoring.numbering import numbers_of
from serendip.shipping.planning import Plan
from serendip.shipping.regions import Block, map_regions
from serendip.sources.columnar import ranks
from serendip.warehouse.pieces import Pieces
from serendip.warehouse.table import Table

POPULATIONS = ("all", "served")
METRICS = (*ACCURACY, "ild_geo", "div_cat", "fidelity")

_GROUPS = 2048
_LISTS_PER_BLOCK = 400_000
_SUMS = Table("group bigint, totals binary, counts binary", "One group of users.")


class Sums(NamedTuple):
    """By group, population, model a, model b and metric: a's total where both have a value, and how often."""

    totals: np.ndarray
    counts: np.ndarray


def paired_sums(user_metrics: Pieces, models: Sequence[str], lists: int) -> Sums:
    """A user's id decides the group, so a traveller's lists in several regions are resampled together."""
    shares = min(ceil(lists / _LISTS_PER_BLOCK) or 1, _GROUPS)
    group = F.pmod(F.xxhash64("user_id"), F.lit(_GROUPS))
    rows = user_metrics.frame.where(F.col("model").isin(list(models))).select(
        (group % shares).alias("share"),
        group.alias("group"),
        "region",
        "user_id",
        "model",
        "listed",
        *METRICS,
    )
    plan = Plan.apart(range(shares))
    work = partial(_block_sums, list(models))
    found = (
        map_regions({"rows": Pieces.of(rows)}, plan, work, _SUMS, key="share").collected().sort_by("group")
    )
    shape = (len(found), len(POPULATIONS), len(models), len(models), len(METRICS))
    return Sums(*(np.frombuffer(b"".join(found[name].to_pylist())).reshape(shape) for name in Sums._fields))


def _block_sums(models: list[str], block: Block) -> Iterator[pa.Table]:
    rows = block.tables["rows"]
    # Lists are numbered by their ids, so that the sums are added up in one order whatever that of the rows.
    regions, users = (ranks(rows[name]) for name in ("region", "user_id"))
    _, first, lists = np.unique(regions * (users.max() + 1) + users, return_index=True, return_inverse=True)
    cells = lists, numbers_of(rows["model"], pa.array(models))
    values, served = (
        np.full((len(first), len(models), len(METRICS)), np.nan),
        np.zeros((len(first), len(models)), bool),
    )
    values[cells] = np.column_stack([rows[name].to_numpy() for name in METRICS])
    served[cells] = rows["listed"].to_numpy() > 0

    groups, member_of = np.unique(rows["group"].to_numpy()[first], return_inverse=True)
    members = csr_array((np.ones(len(first)), (member_of, np.arange(len(first)))))
    totals, counts = np.zeros((2, len(groups), len(POPULATIONS), len(models), len(models), len(METRICS)))
    for population, known in enumerate([~np.isnan(values), ~np.isnan(values) & served[:, :, None]]):
        for a, b in np.ndindex(len(models), len(models)):
            both = known[:, a] & known[:, b]
            totals[:, population, a, b] = members @ np.where(both, values[:, a], 0)
            counts[:, population, a, b] = members @ both
    yield pa.table([groups, *([row.tobytes() for row in sums] for sums in (totals, counts))], _SUMS.columns)
