"""Compiles the kernels into Numba's cache while a first run is still reading its input."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa

from serendip import __version__
from serendip.config import Settings
from serendip.graph.similarity import CategorySimilarity
from serendip.models.lists import fill
from serendip.scoring.contenders import Contender
from serendip.scoring.lists import list_rows
from serendip.scoring.training import training_region
from serendip.warehouse.dictionaries import with_dictionaries

# The others take longer to train than to compile.
_WORTH_WARMING = ("discovery_plus", "discovery_v1", "discovery_v2")


@contextmanager
def warming(models: Sequence[str]) -> Iterator[None]:
    """In a process of its own, for compiling would hold this one's interpreter lock."""
    cold = [name for name in _WORTH_WARMING if name in models and not _mark(name).exists()]
    if not cold:
        yield
        return
    with subprocess.Popen([sys.executable, "-m", __name__, *cold], stderr=subprocess.DEVNULL) as compiler:
        try:
            yield
        finally:
            compiler.kill()


def _mark(model: str) -> Path:
    return Path(fill.stats.cache_path or "", f"{model}-{__version__}.compiled")


def _small_town() -> dict[str, pa.Table]:
    chance, count, places = np.random.default_rng(0), 3000, 200
    ids = {
        "user_id": chance.integers(100, size=count),
        "poi_id": (places * chance.random(count) ** 2).astype(int),
    }
    times = {
        "timestamp": chance.integers(10**14, size=count),
        "utc_offset_minutes": np.zeros(count, np.int32),
    }
    checkins = pa.table({name: column.astype(str) for name, column in ids.items()} | times)
    pois = {"poi_id": np.arange(places).astype(str), "category": chance.choice(list("abcd"), places)}
    return {
        "counts": checkins.group_by(list(ids)).aggregate([([], "count_all")]).select([*ids, "count_all"]),
        "pois": pa.table(pois | {"latitude": chance.random(places), "longitude": chance.random(places)}),
        "checkins": checkins,
    }


def _run_kernels(models: Sequence[str]) -> None:
    tables = {name: with_dictionaries(table) for name, table in _small_town().items()}
    similarity = CategorySimilarity({name: row for row, name in enumerate("abcd")}, np.identity(4))
    if town := training_region(tables, similarity, Settings()):
        for name in models:
            contender = {name: Contender.named(name, Settings())}
            list(list_rows(town, np.arange(len(town.user_ids)), contender, 20, fallback=True))
            _mark(name).touch()


if __name__ == "__main__":
    _run_kernels(sys.argv[1:] or _WORTH_WARMING)
