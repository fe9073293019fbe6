"""Divides each user's check-ins into a training part and a test part."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from scipy.sparse import csr_array

from serendip.errors import MissingDataError
from serendip.scoring.numbering import inverse
from serendip.shipping.packing import LOT
from serendip.shipping.planning import Plan, region_sizes
from serendip.shipping.regions import Block, Keep, Shippable, map_regions
from serendip.warehouse.tables import TABLES

_CHECKINS_PER_BLOCK = 3_000_000


def split(checkins: DataFrame, keep: Keep | None = None, block_rows: int = _CHECKINS_PER_BLOCK) -> Shippable:
    """Each user's first ⌈0.7 n⌉ check-ins in a region train, unless a `part` column has split them."""
    checkins = checkins.withColumns(
        {name: F.col(name).cast("string") for name in ("region", "user_id", "poi_id")}
    )
    if "part" in checkins.columns and not checkins.where(F.col("part").isNotNull()).isEmpty():
        counts = (F.count_if(F.col("part") == name).alias(f"{name}_checkins") for name in ("train", "test"))
        return Shippable(checkins.groupBy("region", "user_id", "poi_id").agg(*counts))
    if not checkins.where(F.col("timestamp").isNull()).isEmpty():
        raise MissingDataError(
            "Evaluation tests on each user's latest check-ins, and these have no times. Ingest check-ins "
            "with a time column, or files that are already split, with --train and --test."
        )
    times, lots = F.unix_micros("timestamp").alias("time"), F.hash("user_id").alias(LOT)
    rows = {"checkins": Shippable(checkins.select("region", "user_id", "poi_id", times, lots))}
    return map_regions(
        rows, Plan.cutting(region_sizes(checkins), block_rows), _split_by_time, TABLES["split"], keep
    )


def _split_by_time(block: Block) -> Iterator[pa.Table]:
    rows = block.tables["checkins"]
    users, pois = rows["user_id"].chunk(0), rows["poi_id"].chunk(0)
    poi_ranks = inverse(pc.sort_indices(pois.dictionary).to_numpy())[pois.indices.to_numpy()]
    trains = _is_early(users.indices.to_numpy(), rows["time"].to_numpy(), poi_ranks)
    # The two counts travel as the halves of one number, so that one sparse matrix adds up both.
    cells = (users.indices.to_numpy(), pois.indices.to_numpy())
    pairs = csr_array((np.where(trains, 1 << 32, 1), cells)).tocoo()
    ids = (
        pa.DictionaryArray.from_arrays(codes.astype(np.int32), column.dictionary)
        for codes, column in ((pairs.row, users), (pairs.col, pois))
    )
    counts = (half.astype(np.int32) for half in np.divmod(pairs.data, 1 << 32))
    yield pa.table([*ids, *counts], names=TABLES["split"].columns[1:])


def _is_early(users: np.ndarray, times: np.ndarray, pois: np.ndarray) -> np.ndarray:
    """Whether each check-in is among its user's first ⌈0.7 n⌉, by time and then by POI."""
    history = pa.table({"user": users, "time": times, "poi": pois})
    order = pc.sort_indices(history, [(name, "ascending") for name in history.column_names]).to_numpy()
    totals = np.bincount(users)
    earlier = inverse(order) - (np.cumsum(totals) - totals)[users]
    return earlier * 10 < totals[users] * 7
