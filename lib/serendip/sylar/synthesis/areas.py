"""Section 4.2: a place as one large text, made of a K-Means cluster of geotagged documents."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql import types as T
from scipy.spatial import KDTree

from serendip.config.content.music import SynthesisSettings
from serendip.geography import degrees_of, km_of, unit_vectors
from serendip.sylar.synthesis.frames import drawn
from serendip.warehouse.content.music import AREAS

_SAMPLE_POSITIONS = 100_000
_AREA_DOCUMENTS, _DOCUMENT_CHARACTERS = 100, 2000
_POSITION = ("latitude", "longitude")


def positions_of(documents: DataFrame, toponyms: DataFrame | None) -> DataFrame:
    """`id` and a position: the document's own, or else the one that it names most often, and then first."""
    located = F.col("latitude").isNotNull() & F.col("longitude").isNotNull()
    own = documents.where(located).select("doc_id", *_POSITION)
    if toponyms is not None:
        unplaced = toponyms.where(located).join(documents.where(~located), "doc_id", "semi")
        named = unplaced.groupBy("doc_id", *_POSITION).agg(
            F.struct(-F.count("*"), F.min("start")).alias("order")
        )
        foremost = named.groupBy("doc_id").agg(F.min(F.struct("order", *_POSITION)).alias("place"))
        own = own.union(foremost.select("doc_id", "place.latitude", "place.longitude"))
    return own.withColumnRenamed("doc_id", "id")


def centres_of(positions: DataFrame, settings: SynthesisSettings) -> pa.Table:
    """`area_id` and the position of each centre, numbered from north to south; none without positions."""
    from sklearn.cluster import KMeans

    points = _points(positions.orderBy(drawn(settings.seed, "id")).limit(_SAMPLE_POSITIONS).toArrow())
    centres, counts = np.unique(points, axis=0, return_counts=True)
    if len(centres) > settings.areas:
        clusters = KMeans(settings.areas, n_init=1, random_state=settings.seed)
        centres = clusters.fit(centres, sample_weight=counts).cluster_centers_
    latitude, longitude = np.round(degrees_of(centres), 6)
    order = np.lexsort((longitude, -latitude))
    ids = pa.array([str(number + 1) for number in range(len(order))], pa.string())
    return pa.table({"area_id": ids, "latitude": latitude[order], "longitude": longitude[order]})


def with_nearest_area(points: DataFrame, areas: pa.Table) -> DataFrame:
    """Adds `area_id` and `area_distance_km` to rows with a position, such as target places."""
    added = [T.StructField("area_id", T.StringType()), T.StructField("area_distance_km", T.DoubleType())]
    placed = points.dropna(subset=list(_POSITION)).where(F.lit(len(areas) > 0))
    return placed.mapInArrow(
        partial(_nearest, areas.sort_by("area_id")), T.StructType([*points.schema, *added])
    )


def area_texts(members: DataFrame, texts: DataFrame, seed: int) -> DataFrame:
    """`id` and `text` of each area: the openings of a bounded sample of its `members`, end to end."""
    draw = F.row_number().over(Window.partitionBy("area_id").orderBy(drawn(seed, "id")))
    sample = members.withColumn("draw", draw).where(F.col("draw") <= _AREA_DOCUMENTS).join(texts, "id")
    openings = F.sort_array(F.collect_list(F.substring("text", 1, _DOCUMENT_CHARACTERS)))
    return sample.groupBy(F.col("area_id").alias("id")).agg(F.array_join(openings, "\n").alias("text"))


def area_rows(members: DataFrame, centres: pa.Table) -> DataFrame:
    """Rows of `AREAS`."""
    sizes = members.groupBy("area_id").agg(F.count("*").alias("documents"))
    return members.sparkSession.createDataFrame(centres).join(sizes, "area_id").select(AREAS.columns)


def _points(rows: pa.Table | pa.RecordBatch) -> np.ndarray:
    return unit_vectors(*(np.asarray(rows[name]) for name in _POSITION))


def _nearest(areas: pa.Table, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    tree, ids = KDTree(_points(areas)), areas["area_id"].combine_chunks()
    for batch in batches:
        chords, nearest = tree.query(_points(batch))
        kilometres = km_of(chords)
        yield batch.append_column("area_id", ids.take(nearest)).append_column(
            "area_distance_km", pa.array(kilometres)
        )
