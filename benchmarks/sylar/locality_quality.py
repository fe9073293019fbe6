"""Scores geotagging on LGL and GeoVirus, and suitability on LGL, for docs/sylar-locality.md."""

import argparse
from itertools import product

import numpy as np
import pandas as pd
from chance import beyond_chance, without_copies
from containment import areas_around, kilometres
from news import as_documents, drawn, geovirus, lgl, newspapers, print_table
from pyspark.sql import DataFrame, SparkSession

from serendip.config.content.locality import PRESETS, GeotagSettings, SuitabilitySettings
from serendip.sylar.geotagging.tagging import Geotags, geotag, resolve_spans
from serendip.sylar.suitability.deciding import suitability
from serendip.sylar.suitability.scoring import scores
from serendip.warehouse.session import spark_session

RIGHT_KM = 161
DISTANT_KM = 500
NEGATIVES = 5
SPAN = ["doc_id", "start", "end"]
MEASURES = ["accuracy", "precision", "recall", "f1", "false_positive_rate"]


def judged(annotated: pd.DataFrame, toponyms: pd.DataFrame) -> pd.DataFrame:
    """Each annotated toponym that has coordinates, and whether it was resolved rightly by either measure."""
    both = annotated.dropna(subset="latitude").merge(toponyms, "left", SPAN, suffixes=("", "_found"))
    near = kilometres(both.latitude, both.longitude, both.latitude_found, both.longitude_found) <= RIGHT_KM
    inside = [
        row.kind in ("continent", "country", "state")
        and row.hierarchy in areas_around(row.latitude, row.longitude)
        for row in both.itertuples()
    ]
    return both.assign(near=near, right=near | np.array(inside))


def resolution(spark: SparkSession, half: str, settings: GeotagSettings) -> None:
    rows = []
    for name, corpus in {"LGL": lgl, "GeoVirus": geovirus}.items():
        documents, annotated = (frame[frame.half == half] for frame in corpus())
        spans = spark.createDataFrame(annotated[["doc_id", "part", "start", "end", "phrase"]])
        given, sourceless = (
            judged(annotated, resolve_spans(as_documents(spark, texts), spans, settings, kept).toPandas())
            for texts in (documents, documents.assign(source=None))
        )
        found = tagged(spark, documents, settings).toponyms.where("part = 'text'").toPandas()
        # A toponym that the annotators could not place can be neither right nor wrong.
        answers = len(found) - len(found.merge(annotated[annotated.latitude.isna()], on=SPAN))
        whole = judged(annotated, found)
        shares = {
            "Within 161 km": given.near.mean(),
            "Or within the area": given.right.mean(),
            "Within 161 km, no guesses": (given.near & (given.kind != "guess")).mean(),
            "Or within the area, no guesses": (given.right & (given.kind != "guess")).mean(),
            "Within 161 km, no source": sourceless.near.mean(),
            "Or within the area, no source": sourceless.right.mean(),
            "F1 of finding the spans": 2
            * len(found.merge(annotated, on=SPAN))
            / (len(found) + len(annotated)),
            "End-to-end F1, within 161 km": 2 * whole.near.sum() / (answers + len(whole)),
            "End-to-end F1, or within the area": 2 * whole.right.sum() / (answers + len(whole)),
        }
        rows.append(pd.Series(shares, name=f"{name}, {len(given):,} toponyms") * 100)
    print_table(pd.concat(rows, axis=1).rename_axis("%"))


def labelled_pairs(documents: pd.DataFrame, negatives: int | None) -> pd.DataFrame:
    """An article suits its own newspaper's place, and not those of `negatives` distant ones, or of all."""
    papers = newspapers()
    pairs = documents[["doc_id", "source"]].merge(papers, left_on="source", right_on="place_id")
    pairs = pairs.merge(papers, "cross", suffixes=("_own", ""))
    distant = (
        kilometres(pairs.latitude_own, pairs.longitude_own, pairs.latitude, pairs.longitude) > DISTANT_KM
    )
    pairs = pairs.assign(
        suits=pairs.place_id == pairs.source, draw=list(map(drawn, pairs.doc_id, pairs.place_id))
    )
    chosen = pairs[distant].sort_values("draw").groupby("doc_id").head(negatives or len(papers))
    return pd.concat([pairs[pairs.suits], chosen])[["doc_id", "place_id", "suits"]]


def masked(documents: pd.DataFrame, annotated: pd.DataFrame) -> pd.DataFrame:
    """Every annotated toponym gives way to one word, inside the names of organisations too."""
    texts = dict(zip(documents.doc_id, documents.text, strict=True))
    for span in annotated[annotated.doc_id.isin(texts)].sort_values("start", ascending=False).itertuples():
        texts[span.doc_id] = f"{texts[span.doc_id][: span.start]}Somewhere{texts[span.doc_id][span.end :]}"
    return documents.assign(title=None, source=None, text=documents.doc_id.map(texts))


def kept(frame: DataFrame) -> DataFrame:
    return frame.localCheckpoint()


def tagged(spark: SparkSession, documents: pd.DataFrame, settings: GeotagSettings) -> Geotags:
    return Geotags(*map(kept, geotag(as_documents(spark, documents), settings, kept)))


def f1(said: pd.DataFrame, pairs: pd.DataFrame) -> float:
    judged_pairs = said.merge(pairs)
    return 200 * judged_pairs.suits.sum() / (len(judged_pairs) + pairs.suits.sum())


def compared(
    geotags: Geotags,
    documents: pd.DataFrame,
    candidates: dict,
    settings: GeotagSettings,
    corpus: Geotags | None = None,
) -> None:
    spark = geotags.toponyms.sparkSession
    places = spark.createDataFrame(newspapers())
    usual, one, every = (labelled_pairs(documents, count) for count in (NEGATIVES, 1, None))
    pairs, rows, chances = spark.createDataFrame(usual), {}, {}
    for name, candidate in candidates.items():
        suitable = suitability(geotags, places, candidate, settings, corpus=corpus, keep=kept)
        said = suitable.select("doc_id", "place_id").toPandas()
        scored = scores(spark.createDataFrame(said, "doc_id string, place_id string"), pairs, name).toPandas()
        measures = scored.set_index("algorithm")[MEASURES] * 100
        rows["random"] = measures.loc["random"]
        others = {"f1, one negative": f1(said, one), "f1, all negatives": f1(said, every)}
        rows[name] = pd.concat([measures.loc[name], pd.Series(others)])
        chances[name] = beyond_chance(said, usual)
    coin = {"f1, one negative": one, "f1, all negatives": every}
    table = pd.DataFrame(rows).T[rows[name].index]
    table.loc["random", list(coin)] = [
        100 * p.suits.sum() / (len(p) / 2 + p.suits.sum()) for p in coin.values()
    ]
    print_table(table.rename_axis(f"%, {usual.suits.sum()} articles"))
    if corpus:
        print_table(pd.DataFrame(chances).T.rename_axis("Against chance"), decimals=4)


def presets(*names: str) -> dict[str, SuitabilitySettings]:
    return {name: SuitabilitySettings(preset=name) for name in names}


def algorithms(spark: SparkSession, half: str, settings: GeotagSettings) -> None:
    every, annotated = lgl()
    documents = every[every.half == half]
    compared(tagged(spark, documents, settings), documents, presets(*PRESETS), settings)
    blind = tagged(spark, masked(documents, annotated), settings)
    blind = blind._replace(toponyms=blind.toponyms.limit(0))
    print("Toponyms masked, and associations from all other articles:")
    corpus = tagged(spark, without_copies(every), settings)
    compared(blind, documents, presets("person", "organisation", "hybrid"), settings, corpus)


def tuning(spark: SparkSession, _: str, settings: GeotagSettings) -> None:
    """The retuned values beside others, always on the tuning half."""
    documents = lgl()[0].query("half == 'tuning'")
    grid = {
        f"focus {focus}, min_share {share}, organisation_fraction {fraction}": SuitabilitySettings(
            focus=focus, min_share=share, organisation_fraction=fraction
        )
        for focus, share, fraction in product((0, 0.75), (0, 0.5), (0.1, 0.5, 1))
    }
    compared(tagged(spark, documents, settings), documents, grid, settings)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (resolution, algorithms, tuning)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=["resolution", "algorithms"])
    parser.add_argument("--half", choices=("held-out", "tuning"), default="held-out")
    parser.add_argument("--gazetteer", nargs="*", default=(), help="GeoNames' dump files")
    options = parser.parse_args()
    for part in options.parts:
        parts[part](spark_session(small=True), options.half, GeotagSettings(gazetteer=options.gazetteer))
