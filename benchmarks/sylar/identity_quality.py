"""Measures how well identities tell the area of a held-out text, for docs/sylar-identity.md.

    python benchmarks/sylar/identity_quality.py

The data is in $SERENDIP_REFERENCE (default ../shared).
"""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
from news import CONTENT, as_documents, drawn, print_table
from pyspark.sql import SparkSession
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.preprocessing import normalize

from serendip.sylar.identity.locating import with_nearest_identity
from serendip.sylar.identity.pipeline import place_identities
from serendip.sylar.terms import as_matrix, tf_idf
from serendip.warehouse.session import spark_session

SOURCES = {
    "unesco": ("unesco/whc-sites-2019.csv", "id_no", "short_description_en", "states_name_en"),
    "boston": ("boston/listings_subset.csv", "id", "neighborhood_overview", "neighbourhood_cleansed"),
}
HELD_OUT_PERCENT = 30
ALIKE, SENTENCE_WORDS = 0.6, 8
SHOWN = 10
WORD = re.compile(r"[^\W\d_]+")


def corpus(name: str) -> pd.DataFrame:
    """`label` is the publisher's country or neighbourhood, which only names an identity for the reader."""
    path, *columns = SOURCES[name]
    names = dict(zip(columns, ("doc_id", "text", "label"), strict=True))
    rows = pd.read_csv(CONTENT / path, dtype={columns[0]: str}).rename(columns=names).dropna(subset="text")
    rows = rows.assign(title="", source=None, text=rows.text.str.replace(r"<[^<>]*>", " ", regex=True))
    family = rows.doc_id.groupby(families(rows.text)).transform("min")
    return rows.assign(family=family, is_held_out=family.map(drawn) % 100 < HELD_OUT_PERCENT)


def families(texts: pd.Series) -> np.ndarray:
    """Texts are of one family if a chain of close copies or of shared sentences links them.

    The listings name no host, so this stands in for keeping a host's listings together.
    """

    def sentences(text: str) -> list[str]:
        parts = map(WORD.findall, re.split(r"[.!?]", text.lower()))
        return [text, *(" ".join(words) for words in parts if len(words) >= SENTENCE_WORDS)]

    words, shared = (
        TfidfVectorizer().fit_transform(texts),
        CountVectorizer(analyzer=sentences).fit_transform(texts),
    )
    return connected_components((words @ words.T >= ALIKE) + (shared @ shared.T > 0), directed=False)[1]


def without_names(texts: pd.Series) -> pd.Series:
    """Drops each word that mostly has a capital: places, but also peoples, persons and landmarks."""
    capitals: Counter[str] = Counter()
    for word in WORD.findall(" ".join(texts)):
        capitals[word.lower()] += 1 if word[0].isupper() else -1
    return texts.str.replace(WORD, lambda word: "" if capitals[word[0].lower()] > 0 else word[0], regex=True)


def measured(spark: SparkSession, rows: pd.DataFrame, *, show: bool) -> dict[str, float]:
    """A text's area is the identity nearest to its position. The guess is the one with the highest cosine."""
    known, held_out = rows[~rows.is_held_out], rows[rows.is_held_out]
    found = place_identities(as_documents(spark, known))
    identities = found.identities.toArrow().sort_by(
        [("documents", "descending"), ("identity_id", "ascending")]
    )
    placed = with_nearest_identity(as_documents(spark, rows), identities).toPandas()
    areas, ids = placed.set_index("doc_id").identity_id, np.asarray(identities["identity_id"])
    vectors, centroids = tf_idf(pa.array(held_out.text), found.terms), normalize(as_matrix(identities))
    guesses = ids[
        np.argsort(-(vectors @ centroids[:, : vectors.shape[1]].T).toarray(), axis=1, kind="stable")
    ]
    truth = held_out.doc_id.map(areas).to_numpy()
    # A family counts once, however many listings it has.
    weights = 1 / held_out.groupby("family").doc_id.transform("size")
    if show:
        print(f"Radius {found.radius_km:g} km; largest family: {rows.family.value_counts().max()} texts.\n")
        print_identities(identities, known.label.groupby(known.doc_id.map(areas)))
    largest = known.family.groupby(known.doc_id.map(areas)).nunique().idxmax()
    return {
        "Identities": len(ids),
        "Held-out texts": len(held_out),
        "Families": weights.sum(),
        "Uniform chance": 100 / len(ids),
        "Largest area": 100 * np.average(truth == largest, weights=weights),
        "First guess": 100 * np.average(guesses[:, 0] == truth, weights=weights),
        "First three": 100 * np.average((guesses[:, :3] == truth[:, None]).any(axis=1), weights=weights),
    }


def print_identities(identities: pa.Table, labels: pd.api.typing.SeriesGroupBy) -> None:
    print("| Mostly in | Documents | Top terms |\n|---|--:|---|")
    for row in identities.slice(0, SHOWN).to_pylist():
        label = labels.get_group(row["identity_id"]).mode()[0]
        print(f"| {label} | {row['documents']} | {row['top_terms']} |")
    print()


if __name__ == "__main__":
    session, results = spark_session(small=True), {}
    for source in SOURCES:
        texts = corpus(source)
        results[f"`{source}`"] = measured(session, texts, show=True)
        unnamed = texts.assign(text=without_names(texts.text))
        results[f"`{source}`, without names"] = measured(session, unnamed, show=False)
    print_table(pd.DataFrame.from_dict(results, "index").rename_axis("Texts"))
