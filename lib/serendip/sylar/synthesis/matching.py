"""Music for many texts: blocks of texts meet blocks of tracks on the executors, and only the best leave."""

from math import ceil

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from serendip.sylar.synthesis.choosing import BySound, ByTags
from serendip.warehouse.table import Table

MAX_BLOCK_TEXTS, MAX_BLOCK_TRACKS = 10_000, 100_000
# Every block of texts needs a copy of the tracks, so blocks are small only while they are few.
_SMALL_BLOCK_TEXTS, _SMALL_BLOCKS = 1000, 16
_BLOCKS = ("text_block", "track_block")
_CHOSEN = Table("id string, verdict string, track_id string, distance double, reason string", "")


def music_for(texts: DataFrame, tracks: DataFrame, chooser: BySound | ByTags, table: Table) -> DataFrame:
    """Rows of `table` for `texts`, which have `id` and `text`. `tracks` have what `chooser` needs."""
    count = texts.count()
    text_blocks = max(ceil(count / MAX_BLOCK_TEXTS), min(count // _SMALL_BLOCK_TEXTS + 1, _SMALL_BLOCKS))
    track_blocks = tracks.count() // MAX_BLOCK_TRACKS + 1
    sizes = dict(zip(_BLOCKS, (text_blocks, track_blocks), strict=True))
    left, right = (
        _dealt(rows, key, own, sizes).repartition(2 * text_blocks * track_blocks, *_BLOCKS).groupBy(*_BLOCKS)
        for rows, key, own in ((texts, "id", "text_block"), (tracks, "track_id", "track_block"))
    )
    chosen = left.cogroup(right).applyInArrow(
        lambda texts, tracks: _chosen(chooser, texts, tracks), _CHOSEN.schema
    )
    nearest_first = Window.partitionBy("id", "verdict").orderBy("distance", "track_id")
    return (
        chosen.withColumns({"rank": F.row_number().over(nearest_first), "model": F.lit(chooser.name)})
        .where(F.col("rank") <= chooser.settings.top_n)
        .withColumnRenamed("id", table.columns[0])
        .select(table.columns)
    )


def _dealt(rows: DataFrame, key: str, own: str, sizes: dict[str, int]) -> DataFrame:
    """Each row goes to one block of its `own` kind, and to every block of the other kind."""
    (other,) = set(sizes) - {own}
    return rows.withColumn(own, F.pmod(F.hash(key), F.lit(sizes[own]))).withColumn(
        other, F.explode(F.sequence(F.lit(0), F.lit(sizes[other] - 1)))
    )


def _chosen(chooser: BySound | ByTags, texts: pa.Table, tracks: pa.Table) -> pa.Table:
    parts = chooser.choose(texts, tracks.sort_by("track_id")) if len(texts) and len(tracks) else ()
    return pa.concat_tables([_CHOSEN.arrow.empty_table(), *parts])
