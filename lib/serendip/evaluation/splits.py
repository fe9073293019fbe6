"""Divides each user's check-ins into a training part and a test part."""

from collections.abc import Callable, Iterator
from functools import partial
from math import ceil

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from scipy.sparse import csr_array

from serendip.config.study import EvaluateSettings
from serendip.errors import MissingDataError
from serendip.scoring.numbering import in_order_of_time, inverse
from serendip.shipping.planning import Plan
from serendip.shipping.regions import Block, map_regions
from serendip.warehouse.pieces import Pieces
from serendip.warehouse.tables import TABLES

_CHECKINS_PER_BLOCK = 3_000_000
_SECOND, _DAY = 10**6, 86_400 * 10**6

# Whether each check-in trains, from its user, its time and its place in the user's history.
Rule = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def split(
    checkins: Pieces,
    wanted: EvaluateSettings,
    *,
    validation: bool = False,
    block_rows: int = _CHECKINS_PER_BLOCK,
) -> tuple[Pieces, Pieces]:
    """The `split`, and the check-ins among which those that train are each pair's earliest.

    For `validation`, the test part is left out and the training part is split again by the same rule.
    """
    counts = [
        F.count("*").alias("rows"),
        F.count("timestamp").alias("timed"),
        F.count("part").alias("parted"),
    ]
    regions = checkins.frame.groupBy("region").agg(*counts).collect()
    if any(row.parted for row in regions):
        return _as_given(checkins.frame, validation)
    if any(row.timed < row.rows for row in regions):
        raise MissingDataError(
            "Evaluation tests on each user's latest check-ins, and these have no times. Ingest check-ins "
            "with a time column, or files that are already split, with --train and --test."
        )
    rows = {"checkins": checkins.select("region", "user_id", "poi_id", "timestamp")}
    plan = Plan.cutting({row.region: row.rows for row in regions}, block_rows)
    work = partial(_split_by_time, _rules(checkins.frame, wanted, 2 if validation else 1))
    return map_regions(rows, plan, work, TABLES["split"], dealt_by="user_id"), checkins


def _rules(checkins: DataFrame, wanted: EvaluateSettings, count: int) -> list[Rule]:
    """Each rule splits what the one before it left for training."""
    if wanted.split != "global":
        return [_first_seven_tenths if wanted.split == "per_user" else _all_but_the_last] * count
    times = checkins.select(F.unix_micros("timestamp").alias("time"))
    cuts = [round(wanted.cut.timestamp() * _SECOND) if wanted.cut else _moment_of_seven_tenths(times)]
    if count > 1:
        cuts.append(_moment_of_seven_tenths(times.where(F.col("time") <= cuts[0])))
    return [partial(_up_to, cut) for cut in cuts]


def _first_seven_tenths(users: np.ndarray, times: np.ndarray, earlier: np.ndarray) -> np.ndarray:
    """A user's first ⌈0.7 n⌉ check-ins."""
    return earlier * 10 < np.bincount(users)[users] * 7


def _all_but_the_last(users: np.ndarray, times: np.ndarray, earlier: np.ndarray) -> np.ndarray:
    """A user's only check-in trains."""
    return (earlier == 0) | (earlier + 1 < np.bincount(users)[users])


def _up_to(cut: int, users: np.ndarray, times: np.ndarray, earlier: np.ndarray) -> np.ndarray:
    return times <= cut


def _moment_of_seven_tenths(times: DataFrame) -> int:
    """The end of the second of the ⌈0.7 n⌉-th check-in. Its day is found first, so little is collected."""
    start, wanted = 0, None
    for unit in (_DAY, _SECOND):
        starts = F.col("time") - F.pmod("time", F.lit(unit))
        spans = np.array(sorted(map(tuple, times.groupBy(starts).count().collect())) or [(0, 0)])
        wanted = ceil(int(spans[:, 1].sum()) * 7 / 10) if wanted is None else wanted
        index = np.searchsorted(spans[:, 1].cumsum(), wanted)
        start, wanted = int(spans[index, 0]), wanted - int(spans[:index, 1].sum())
        times = times.where(starts == start)
    return start + _SECOND - 1


def _as_given(checkins: DataFrame, validation: bool) -> tuple[Pieces, Pieces]:
    """Files that came without a validation part lend three tenths of their training pairs."""
    trains, tests = F.col("part") == "train", F.col("part") == ("validation" if validation else "test")
    if validation:
        if checkins.where(tests).isEmpty():
            is_lent: Column = F.pmod(F.xxhash64("user_id", "poi_id"), F.lit(10)) < 3
            trains, tests = trains & ~is_lent, trains & is_lent
        checkins = checkins.where(trains | tests)
    counts = F.count_if(trains).alias("train_checkins"), F.count_if(tests).alias("test_checkins")
    pairs = checkins.groupBy("region", "user_id", "poi_id").agg(*counts)
    return Pieces.of(pairs), Pieces.of(checkins.where(trains))


def _split_by_time(rules: list[Rule], block: Block) -> Iterator[pa.Table]:
    rows = block.tables["checkins"]
    user_ids, poi_ids = rows["user_id"].chunk(0), rows["poi_id"].chunk(0)
    users, pois = user_ids.indices.to_numpy(), poi_ids.indices.to_numpy()
    times, totals = rows["timestamp"].cast(pa.int64()).to_numpy(), np.bincount(users)
    order = in_order_of_time(users, times, inverse(pc.sort_indices(poi_ids.dictionary).to_numpy())[pois])
    earlier = inverse(order) - (np.cumsum(totals) - totals)[users]
    trains = rules[0](users, times, earlier)
    for rule in rules[1:]:
        users, pois, times, earlier = (column[trains] for column in (users, pois, times, earlier))
        trains = rule(users, times, earlier)
    # The two counts travel as the halves of one number, so that one sparse matrix adds up both.
    shape = len(user_ids.dictionary), len(poi_ids.dictionary)
    pairs = csr_array((np.where(trains, 1 << 32, 1), (users, pois)), shape).tocoo()
    ids = (
        pa.DictionaryArray.from_arrays(codes.astype(np.int32), column.dictionary)
        for codes, column in ((pairs.row, user_ids), (pairs.col, poi_ids))
    )
    yield pa.table([*ids, *np.divmod(pairs.data, 1 << 32)], names=TABLES["split"].columns[1:])
