"""Hands collections of tracks to the executors, many to a task."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import ceil

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.content.anomaly import AnomalySettings
from serendip.sylar.anomaly.finding import FINDINGS, anomalies_under, findings_in
from serendip.sylar.anomaly.stock import Stock
from serendip.sylar.anomaly.taste import Norm, Sense
from serendip.sylar.synthesis.frames import drawn
from serendip.warehouse.pieces import Batches, drained

_BLOCK_ROWS = 100_000
# Every block prepares the stock anew, so blocks are small only while they are few.
_SMALL_BLOCK_ROWS, _SMALL_BLOCKS = 10_000, 16


def collection_findings(
    members: DataFrame, catalogue: DataFrame, stock: Stock, settings: AnomalySettings, *, personal: bool
) -> DataFrame:
    """`FINDINGS` for `members`, which have `owner`, `track_id` and `weight`.

    A collection is its owner's heaviest tracks. The rest, and those with no weight, only count as heard.
    """
    rows = members.count()
    blocks = max(ceil(rows / _BLOCK_ROWS), min(rows // _SMALL_BLOCK_ROWS + 1, _SMALL_BLOCKS))
    heaviest_first = Window.partitionBy("block", "owner").orderBy(
        F.desc_nulls_last("weight"), *drawn(settings.seed, "track_id")
    )
    counts = F.col("weight").isNotNull() & (F.row_number().over(heaviest_first) <= settings.max_tracks)
    described = [F.when(F.col("counts"), F.col(name)).alias(name) for name in ("name", "tags", "vector")]
    return (
        members.join(catalogue.drop("names"), "track_id")
        .withColumn("block", F.pmod(F.xxhash64("owner"), F.lit(blocks)))
        .repartition(2 * blocks, "block")
        .withColumn("counts", counts)
        .select("block", "owner", "track_id", *described)
        .groupBy("block")
        .applyInArrow(lambda tracks: findings_in(tracks, stock, settings, personal), FINDINGS.schema)
    )


def catalogue_findings(catalogue: DataFrame, stock: Stock, settings: AnomalySettings) -> DataFrame:
    """`FINDINGS` without an owner. The stock says what is usual, and every track is judged."""
    judged = partial(_judged, stock.norms(settings))
    return catalogue.select("track_id", "tags", "vector").mapInArrow(judged, FINDINGS.schema)


def _judged(norms: Sequence[tuple[Sense, Norm]], batches: Batches) -> Iterator[pa.RecordBatch]:
    for batch in drained(batches):
        yield from anomalies_under(norms, pa.table(batch)).to_batches()
