"""Times geotagging against bare spaCy, and suitability against a cross join, for docs/sylar-locality.md."""

import argparse
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from uuid import uuid4

import pandas as pd
from invented import invented_geotags, largest_towns
from news import as_documents, geovirus, lgl, print_table
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from serendip.config import Settings
from serendip.config.content.locality import GeotagSettings, SuitabilitySettings
from serendip.sylar.geotagging.loading import load_gazetteer
from serendip.sylar.geotagging.recognising import BATCH, load_recogniser
from serendip.sylar.geotagging.tagging import Geotags, geotag
from serendip.sylar.suitability.deciding import first_reasons, suitability
from serendip.sylar.suitability.locations import locations
from serendip.sylar.suitability.reaching import distance_km, rule
from serendip.sylar.suitability.targets import targets
from serendip.warehouse.pieces import Keep
from serendip.warehouse.session import local_size, spark_session


def stored(folder: Path, frame: DataFrame) -> DataFrame:
    path = str(folder / uuid4().hex)
    frame.write.parquet(path)
    return frame.sparkSession.read.schema(frame.schema).parquet(path)


def timed(work: Callable[[], object]) -> tuple[float, object]:
    started = time.monotonic()
    result = work()
    return time.monotonic() - started, result


def entities_in(texts: list[str]) -> int:
    return sum(
        len(parsed.ents) for parsed in load_recogniser(GeotagSettings().model).pipe(texts, batch_size=BATCH)
    )


def bare(articles: pd.DataFrame) -> int:
    """A process a core, with the same components and batches. Only a count comes back."""
    cores, _ = local_size(Settings().spark)
    texts = [*articles.title.dropna(), *articles.text]
    with ProcessPoolExecutor(cores, get_context("spawn")) as pool:
        return sum(pool.map(entities_in, [texts[core::cores] for core in range(cores)]))


def geotagging(spark: SparkSession, keep: Keep, count: int) -> None:
    """The articles of LGL and GeoVirus, over and over. Both sides load the model within their time."""
    corpus = pd.concat([lgl()[0], geovirus()[0]])
    articles = corpus.sample(count, replace=True, random_state=0).assign(doc_id=list(map(str, range(count))))
    documents = keep(as_documents(spark, articles).coalesce(1))
    floor, _ = timed(lambda: bare(articles))
    seconds, _ = timed(lambda: [keep(frame) for frame in geotag(documents, GeotagSettings(), keep)])
    rows = {"Bare `nlp.pipe`": (floor, 1), "`geotag`, from Parquet to Parquet": (seconds, seconds / floor)}
    table = pd.DataFrame.from_dict(rows, "index", columns=["Seconds", "Ratio"])
    print_table(table.rename_axis(f"{count:,} articles"), decimals=2)


def by_cross_join(
    geotags: Geotags, places: DataFrame, settings: SuitabilitySettings, keep: Keep
) -> DataFrame:
    """The same locations, rules and reasons, but every location of every document meets every place."""
    located = keep(locations(geotags, settings)).repartition(local_size(Settings().spark)[0])
    pairs = located.crossJoin(F.broadcast(keep(targets(places, GeotagSettings()))))
    # Spark would work out the distance anew for each rule. This way it does so once for nearly every pair.
    possible = (distance_km() <= settings.thresholds.large_km) | F.col("hierarchy").startswith(F.col("area"))
    ruled = pairs.where(possible).withColumn("distance_km", distance_km())
    return first_reasons(keep(ruled.withColumn("rule", rule(settings.thresholds))).where("rule IS NOT NULL"))


def digest(frame: DataFrame) -> tuple[int, int]:
    return tuple(frame.agg(F.count("*"), F.bit_xor(F.xxhash64(*frame.columns))).first())


def deciding(spark: SparkSession, keep: Keep, documents: int, places: int, crossed: int) -> None:
    """Synthetic documents about real towns. The output grows with their number and with the radius."""
    towns, hybrid = keep(spark.createDataFrame(largest_towns(places))), SuitabilitySettings()
    corpora = {
        count: Geotags(*(keep(spark.createDataFrame(table)) for table in invented_geotags(count)))
        for count in (crossed, documents // 2, documents)
    }
    indexed = partial(suitability, keep=keep)
    runs = {
        **{f"Index, {count:,} documents": (indexed, count, hybrid) for count in corpora},
        f"Index, {documents:,} documents, 200 km": (indexed, documents, SuitabilitySettings(small_km=200)),
        f"Cross join, {crossed:,} documents": (partial(by_cross_join, keep=keep), crossed, hybrid),
    }
    # Neither side pays for the first start of Python workers and for compiling Spark itself.
    keep(indexed(corpora[crossed], towns, hybrid))
    rows, digests = {}, {}
    for name, (method, count, settings) in runs.items():
        work = partial(method, corpora[count], towns, settings)
        seconds, suitable = timed(lambda work=work: keep(work()))
        found = digest(suitable)
        if digests.setdefault((count, settings), found) != found:
            raise SystemExit("The index and the cross join disagree.")
        rows[name] = (found[0] / 1e6, seconds)
    table = pd.DataFrame.from_dict(rows, "index", columns=["Million rows", "Seconds"])
    print_table(table.rename_axis(f"`hybrid`, {places:,} places"), decimals=2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=10_000, help="to geotag; 0 skips that part")
    parser.add_argument("--documents", type=int, default=100_000, help="for suitability; 0 skips that part")
    parser.add_argument("--places", type=int, default=10_000)
    parser.add_argument("--crossed", type=int, default=10_000, help="documents for the cross join")
    options = parser.parse_args()
    # The gazetteer is built once a machine, and that is not timed.
    load_gazetteer()
    with tempfile.TemporaryDirectory() as scratch:
        session, to_scratch = spark_session(), partial(stored, Path(scratch))
        if options.articles:
            geotagging(session, to_scratch, options.articles)
        if options.documents:
            deciding(session, to_scratch, options.documents, options.places, options.crossed)
