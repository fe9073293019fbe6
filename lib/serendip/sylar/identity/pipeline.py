"""From documents to the identities of the places that they are about."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from serendip.config.content.identity import IdentitySettings
from serendip.sylar.identity.centroids import Centroids, centroids_of, top_terms, with_similarity
from serendip.sylar.identity.clustering import clusters_of
from serendip.sylar.identity.events import is_event, keyword_stems
from serendip.sylar.identity.locating import document_positions, with_nearest_identity
from serendip.sylar.synthesis.frames import texts_of
from serendip.sylar.terms import as_columns, learn_terms, term_vectors
from serendip.warehouse.content.identity import DOCUMENT_IDENTITIES, IDENTITIES
from serendip.warehouse.pieces import Keep

_MARKUP = r"</?[a-zA-Z][^<>]{0,300}>|&[a-z]{2,6};"


class Identities(NamedTuple):
    """Four tables, and the radius that the clusters were made with."""

    terms: pa.Table
    document_terms: DataFrame
    identities: DataFrame
    document_identities: DataFrame
    radius_km: float


def place_identities(
    documents: DataFrame,
    toponyms: DataFrame | None = None,
    settings: IdentitySettings | None = None,
    keep: Keep = lambda frame: frame,
) -> Identities:
    """`documents` has doc_id, title, text, latitude and longitude. `keep` stores and re-reads."""
    settings = settings or IdentitySettings()
    texts = _without_markup(texts_of(documents))
    terms = learn_terms(texts)
    tells_of_event = is_event(keyword_stems(settings.event_keywords), terms)
    vectors = keep(term_vectors(texts, terms).withColumnRenamed("id", "doc_id"))
    positions = keep(document_positions(documents, toponyms))
    centres, radius_km = clusters_of(positions, settings)

    text_id = F.when(F.size("terms") > 0, F.xxhash64("terms", "weights")).otherwise(F.xxhash64("doc_id"))
    members = with_nearest_identity(positions, centres).join(vectors, "doc_id")
    members = members.withColumns({"text_id": text_id, "is_event": tells_of_event})
    centroids = centroids_of(members, len(centres), settings.centroid_terms)
    compared = keep(with_similarity(members, centroids))
    described = documents.sparkSession.createDataFrame(_described(centres, centroids, terms, settings))
    return Identities(
        terms,
        vectors,
        described.join(_measured(compared), "identity_id").select(IDENTITIES.columns),
        compared.select(DOCUMENT_IDENTITIES.columns),
        radius_km,
    )


def _without_markup(texts: DataFrame) -> DataFrame:
    """Most texts have none, and are spared the pattern."""
    text = F.col("text")
    plain = F.when(text.contains("<") | text.contains("&"), F.regexp_replace(text, _MARKUP, " "))
    return texts.withColumn("text", plain.otherwise(text))


def _described(
    centres: pa.Table, centroids: Centroids, terms: pa.Table, settings: IdentitySettings
) -> pa.Table:
    words = pa.array(top_terms(centroids, terms["word"], settings.top_terms), pa.string())
    rows = pa.table({"top_terms": words, **as_columns(centroids.means)}).take(np.arange(len(centres)) + 1)
    return pa.table([*centres.columns, *rows.columns], [*centres.column_names, *rows.column_names])


def _measured(members: DataFrame) -> DataFrame:
    """θ is the mean over different texts. As decimals they add up to the same in any order."""
    texts = members.groupBy("identity_id", "text_id").agg(
        F.count("*").alias("copies"),
        F.max("identity_distance_km").alias("distance_km"),
        F.max("similarity").cast("decimal(7, 6)").alias("similarity"),
    )
    return texts.groupBy("identity_id").agg(
        F.round(F.max("distance_km"), 3).alias("radius_km"),
        F.sum("copies").alias("documents"),
        F.avg("similarity").cast("double").alias("mean_similarity"),
    )
