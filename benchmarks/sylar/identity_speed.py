"""The CPU time of the work of `sylar identity` and `sylar stories`, on synthetic geotagged documents.

python benchmarks/sylar/identity_speed.py [DOCUMENTS ...]
"""

import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path
from threading import Thread

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.compute as pc
from invented import invented_geotags, largest_towns
from locality_speed import stored
from news import print_table
from pyspark.sql import SparkSession

from serendip.sylar.identity.pipeline import place_identities
from serendip.sylar.identity.stories import place_stories
from serendip.warehouse.content.locality import DOCUMENTS
from serendip.warehouse.pieces import Keep
from serendip.warehouse.session import spark_session

WORDS, LOCAL_WORDS, DOCUMENTS_A_PLACE = 200, 20, 10
SPENT: dict[int, float] = {}


def invented_documents(count: int, seed: int = 0) -> pa.Table:
    """Synthetic rows of `documents`, each within a few kilometres of one of the 1,000 largest towns.

    A text has 200 made-up words, drawn by Zipf's law from 50,000. One in ten is from 20 of its town's own,
    and one text in twenty tells of a festival.
    """
    random, towns = np.random.default_rng(seed), largest_towns(1000)
    syllables = list(map("".join, product("bdfgklmnprtvz", "aiou")))
    vocabulary = pa.array(["festival", *map("".join, product(syllables, repeat=3))])
    town = (len(towns) * random.random(count) ** 2).astype(int)
    common = (50_000 ** random.random((count, WORDS))).astype(int)
    local = 50_000 + LOCAL_WORDS * town[:, None] + random.integers(LOCAL_WORDS, size=(count, WORDS))
    words = np.where(random.random((count, WORDS)) < 0.1, local, common)
    words[random.random(count) < 0.05, 0] = 0
    lists = pa.ListArray.from_arrays(np.arange(count + 1) * WORDS, vocabulary.take(words.ravel()))
    position = [
        np.asarray(towns[name])[town] + random.normal(0, 0.03, count) for name in ("latitude", "longitude")
    ]
    columns = [
        np.arange(count).astype(str),
        [""] * count,
        pc.binary_join(lists, " "),
        pa.nulls(count),
        *position,
    ]
    return pa.table(columns, DOCUMENTS.columns).cast(DOCUMENTS.arrow)


def cpu_seconds() -> float:
    """Of this process, the JVM and the Python workers. One that has ended counts as it was last seen."""
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            SPENT[process.pid] = sum(process.cpu_times()[:2])
    return sum(SPENT.copy().values())


def watch() -> None:
    while True:
        cpu_seconds()
        time.sleep(1)


def costs(spark: SparkSession, keep: Keep, count: int) -> dict[str, float]:
    """From Parquet to Parquet. Each document also names about five places."""
    inputs = invented_documents(count), invented_geotags(count)[0], largest_towns(count // DOCUMENTS_A_PLACE)
    documents, toponyms, places = (keep(spark.createDataFrame(table)) for table in inputs)
    started = cpu_seconds()
    found = place_identities(documents, toponyms, keep=keep)
    _, identities, members = map(keep, (found.document_terms, found.identities, found.document_identities))
    between = cpu_seconds()
    stories = keep(place_stories(places, documents, identities, members, toponyms=toponyms, keep=keep))
    seconds = {
        "`identity`, CPU seconds": between - started,
        "`stories`, CPU seconds": cpu_seconds() - between,
    }
    return {"Places": places.count(), "Identities": identities.count(), "Stories": stories.count(), **seconds}


if __name__ == "__main__":
    counts = list(map(int, sys.argv[1:])) or [10_000, 100_000]
    Thread(target=watch, daemon=True).start()
    with tempfile.TemporaryDirectory() as scratch:
        measure = partial(costs, spark_session(), partial(stored, Path(scratch)))
        rows = {f"{count:,}": measure(count) for count in counts}
    print_table(pd.DataFrame.from_dict(rows, "index").rename_axis("Documents"), decimals=0)
