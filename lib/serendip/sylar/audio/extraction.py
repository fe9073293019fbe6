"""Gives tracks their features: the ready ones, or else those of their files, analysed on the executors."""

from collections.abc import Iterable, Iterator
from functools import partial
from math import ceil
from typing import NamedTuple

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from serendip.config.content.music import AudioSettings
from serendip.errors import InputError
from serendip.sylar.extra import require
from serendip.warehouse.content.music import TRACK_FEATURES, TRACKS
from serendip.warehouse.pieces import Keep
from serendip.wording import counted

_FILES_PER_TASK = 8
_MAX_TASKS = 2000
_WORDS = ("title", "artist", "tags", "description")
_ANALYSED = pa.schema(
    [*TRACKS.arrow, ("features", pa.map_(pa.string(), pa.float64())), ("reason", pa.string())]
)


class Analysed(NamedTuple):
    """`tracks` lacks those whose file is among the `rejects`."""

    tracks: DataFrame
    features: DataFrame
    rejects: DataFrame
    notes: list[str]


def audio_features(tracks: DataFrame, settings: AudioSettings, keep: Keep) -> Analysed:
    """Takes the rows of `Reader.tracks`. `keep` stores a frame and returns it re-read."""
    to_analyse = F.col("path").isNotNull() & F.col("features").isNull()
    rows = tracks.where(~to_analyse).withColumn("reason", F.lit(None).cast("string"))
    notes = []
    if count := tracks.where(to_analyse).count():
        require("librosa", "librosa")
        files = tracks.where(to_analyse).repartition(min(ceil(count / _FILES_PER_TASK), _MAX_TASKS))
        schema = f"{TRACKS.schema}, features map<string,double>, reason string"
        analysed = keep(files.select(TRACKS.columns).mapInArrow(partial(_analysed, settings), schema))
        notes = _on_failures(analysed, count)
        rows = rows.unionByName(analysed)
    usable = rows.where(F.col("reason").isNull())
    return Analysed(
        usable.select(TRACKS.columns),
        usable.select("track_id", F.explode("features")).toDF(*TRACK_FEATURES.columns),
        rows.where(F.col("reason").isNotNull()).select(
            F.col("path").alias("source"), "reason", F.col("track_id").alias("row")
        ),
        notes,
    )


def _analysed(settings: AudioSettings, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        yield pa.RecordBatch.from_pylist([_heard(track, settings) for track in batch.to_pylist()], _ANALYSED)


def _heard(track: dict[str, str], settings: AudioSettings) -> dict[str, object]:
    """What the table says of a track comes before what its file says."""
    require("librosa", "librosa")
    from serendip.sylar.audio.features import UnusableAudio
    from serendip.sylar.audio.files import analyse

    try:
        recording = analyse(track["path"], settings.max_seconds)
    except UnusableAudio as error:
        return {**track, "reason": str(error)}
    words = {name: track[name] or getattr(recording, name) for name in _WORDS}
    file_name = track["path"].rpartition("/")[2].rsplit(".", 1)[0].replace("_", " ")
    return {**track, **words, "title": words["title"] or file_name, "features": recording.features}


def _on_failures(analysed: DataFrame, count: int) -> list[str]:
    """Raises `InputError` where no file could be used."""
    failed = analysed.where(F.col("reason").isNotNull())
    if not (failures := failed.count()):
        return []
    first = failed.orderBy("path").select("path", "reason").take(1)[0]
    example = f"such as {first.path}: {first.reason}"
    if failures == count:
        raise InputError(
            f"No audio file can be used, {example}. Check the files, and that every executor can reach them."
        )
    return [f"The rejects table has {failures:,} of {counted(count, 'audio file')}, {example}."]
