"""A folder or glob of audio files, as tracks."""

import os
import re
import unicodedata
from collections import Counter
from pathlib import Path
from posixpath import splitext

import pyarrow as pa
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from serendip.config.input import URI
from serendip.sources.audit import Accounting
from serendip.sources.locations import File, Files
from serendip.sylar.reading.checking import Read
from serendip.warehouse.content.music import TRACKS
from serendip.warehouse.tables import TABLES
from serendip.wording import counted

# Formats that cannot be decoded are listed too, so that they are rejected with a reason and not passed over.
_AUDIO = re.compile(r"\.(wave?|flac|og[ga]|opus|mp[234]|aif[fc]?|au|caf|w64|m4[abp]|aac|wma|ape|wv)$", re.I)


def is_audio(file: File) -> bool:
    return bool(_AUDIO.search(file.path))


def tracks_in_folder(spark: SparkSession, path: str, found: Files) -> Read:
    """A track's id is its path below the folder, without the ending unless that alone tells two apart."""
    paths = [os.fsencode(file.path).decode(errors="replace") for file in found.files if is_audio(file)]
    depth = _depth(path, found)
    names = [unicodedata.normalize("NFC", "/".join(_parts(file)[depth:])) for file in paths]
    uses = Counter(splitext(name)[0] for name in names)
    ids = [stem if uses[stem := splitext(name)[0]] == 1 else name for name in names]
    blank = {name: pa.nulls(len(ids), pa.string()) for name in TRACKS.columns}
    tracks = spark.createDataFrame(pa.table(blank | {"track_id": ids, "path": paths}))
    others = [file.path for file in found.files if not is_audio(file) and not file.path.endswith(".txt")]
    skipped = f"Skipped {counted(len(others), 'file')} of {path} with no audio ending, such as"
    return Read(
        tracks.withColumn("features", F.lit(None).cast("map<string,double>")),
        spark.createDataFrame(TABLES["rejects"].arrow.empty_table()),
        Accounting(read=len(ids), kept=len(ids), duplicates=0, rejected=0),
        [f"{skipped} {others[0]}."] if others else [],
    )


def _depth(path: str, found: Files) -> int:
    """The parts of a path before its first wildcard, so that no id depends on which other files exist."""
    whole = path if URI.match(path) else str(Path(path).expanduser().absolute())
    return len(_parts(found.root or re.split(r"[*?\[{]", whole)[0].rpartition("/")[0]))


def _parts(path: str) -> list[str]:
    return [part for part in path.removeprefix("file:").split("/") if part]
