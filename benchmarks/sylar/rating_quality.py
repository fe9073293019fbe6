"""Measures CBF and PI-CBF by leaving one rating out.

    python benchmarks/sylar/rating_quality.py [trec] [planted]

The data is in $SERENDIP_REFERENCE (default ../shared). Without a name, both run.
"""

import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyspark.sql import DataFrame

from serendip.config.content.ratings import RatingSettings
from serendip.sylar.ratings.validation import leave_one_out, scores
from serendip.sylar.terms import learn_terms, term_vectors
from serendip.warehouse.content.identity import DOCUMENT_IDENTITIES, IDENTITIES
from serendip.warehouse.content.listening import HISTORY
from serendip.warehouse.session import spark_session
from serendip.warehouse.table import Table

CONTENT = Path(os.environ.get("SERENDIP_REFERENCE", Path(__file__).parents[3] / "shared")) / "data/content"
PLACES, USERS, STORIES, RATINGS = 6, 300, 1200, 24


def frame(table: Table, rows: pd.DataFrame) -> DataFrame:
    columns = [pa.array(rows.get(field.name, [None] * len(rows)), field.type) for field in table.arrow]
    return spark_session(small=True).createDataFrame(pa.table(columns, table.columns))


def report(title: str, texts: pd.DataFrame, history: pd.DataFrame, scale: tuple[int, int]) -> None:
    documents = spark_session(small=True).createDataFrame(texts[["id", "text"]])
    vectors = term_vectors(documents, learn_terms(documents)).withColumnRenamed("id", "doc_id")
    placed = frame(DOCUMENT_IDENTITIES, texts.rename(columns={"id": "doc_id"}))
    tables = frame(HISTORY, history), vectors.localCheckpoint(), frame(IDENTITIES, pd.DataFrame()), placed
    predictions = leave_one_out(*tables, RatingSettings(), lambda rows: rows.localCheckpoint())
    found = scores(predictions, RatingSettings(), scale).toPandas()
    print(f"\n{title}\n")
    print(found.pivot(index="method", columns="metric", values="value").round(3).to_string())


def trec() -> None:
    """People's ratings of the attractions' descriptions, where -1 is none."""
    folder = CONTENT / "trec_suggestions"
    texts = pd.read_csv(folder / "examples2014.csv", dtype=str).fillna("")
    rated = pd.concat(map(pd.read_csv, sorted(folder.glob("profiles*"))), ignore_index=True)
    rated = rated.query("description >= 0")
    history = pd.DataFrame({"user_id": rated.id, "doc_id": rated.attraction_id}).astype(str)
    report(
        f"TREC 2014 Contextual Suggestion, {rated.id.nunique()} people",
        texts.assign(text=texts.title + "\n" + texts.description),
        history.assign(rating=rated.description / 4),
        (0, 4),
    )


def words(numbers: np.ndarray) -> str:
    return " ".join("".join("bcdfghjklm"[int(digit)] for digit in f"{number:05}") for number in numbers)


def world(effect: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Synthetic: a story has 10 of its place's 100 words, and 20 of 5,000 that belong nowhere.

    A user's rating depends on the place by `effect`: half by its appeal to all, and half by their own taste.
    A third of the users rate one story only.
    """
    random, home = np.random.default_rng(0), np.arange(STORIES) % PLACES
    text = [
        words(np.r_[place * 100 + random.choice(100, 10), 1000 + random.choice(5000, 20)]) for place in home
    ]
    texts = pd.DataFrame({"id": np.arange(STORIES).astype(str), "text": text})
    counts = np.where(np.arange(USERS) % 3, RATINGS, 1)
    users = np.repeat(np.arange(USERS), counts)
    stories = np.concatenate([random.choice(STORIES, count, replace=False) for count in counts])
    taste = (random.normal(size=PLACES) + random.normal(size=(USERS, PLACES))) / 2**0.5
    rating = 3 + effect * taste[users, home[stories]] + random.normal(0, 0.5, len(users))
    history = pd.DataFrame({"user_id": users, "doc_id": stories}).astype(str)
    return (
        texts.assign(latitude=10.0, longitude=20.0 * home),
        history.assign(rating=(rating.round().clip(1, 5) - 1) / 4),
    )


def planted() -> None:
    for effect in (1, 0):
        report(f"Synthetic, place effect {effect}", *world(effect), (1, 5))


if __name__ == "__main__":
    for name in sys.argv[1:] or ["trec", "planted"]:
        {"trec": trec, "planted": planted}[name]()
