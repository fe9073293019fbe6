"""How alike the categories are, as a table and as the matrix that executors get."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from serendip.categories import MAX_CATEGORIES, category_key
from serendip.errors import InputError
from serendip.graph import vectors
from serendip.warehouse.tables import TABLES


class CategorySimilarity(NamedTuple):
    """`matrix`, with each category's row in `rows`, under its `category_key`."""

    rows: dict[str, int]
    matrix: np.ndarray

    @classmethod
    def collect(cls, table: DataFrame | None) -> CategorySimilarity:
        schema = TABLES["category_similarity"].arrow
        return cls.from_table(schema.empty_table() if table is None else table.select(schema.names).toArrow())

    @classmethod
    def from_table(cls, table: pa.Table) -> CategorySimilarity:
        """A pair given one way holds both ways. One not given is 0, or 1 for a category and itself."""
        names = pa.chunked_array(
            table["category_a"].chunks + table["category_b"].chunks, table["category_a"].type
        )
        encoded = names.combine_chunks().dictionary_encode()
        keys = np.array([category_key(name) for name in encoded.dictionary.to_pylist()], object)
        distinct, rows = np.unique(keys, return_inverse=True)
        _check_count(len(distinct))
        a, b = np.split(rows[encoded.indices.to_numpy()], 2)
        given = np.full((len(distinct), len(distinct)), np.nan)
        np.fmax.at(given, (a, b), table["similarity"].to_numpy())
        matrix = np.where(np.isnan(given), given.T, given)
        matrix = np.where(np.isnan(matrix), np.identity(len(distinct)), matrix)
        return cls({key: row for row, key in enumerate(distinct)}, np.ascontiguousarray(matrix))

    def among(self, categories: Sequence[str]) -> tuple[np.ndarray, list[str]]:
        """The matrix of `categories`, and those that it lacks, which are similar to themselves alone."""
        rows = np.array([self.rows.get(category_key(name), -1) for name in categories], int)
        matrix = np.pad(self.matrix, (0, 1))[np.ix_(rows, rows)]
        lacking = np.flatnonzero(rows == -1)
        matrix[lacking, lacking] = 1
        return matrix, [categories[index] for index in lacking.tolist()]

    def as_frame(self, spark: SparkSession) -> DataFrame:
        return _long_form(spark, list(self.rows), self.matrix)


def category_similarity(pois: DataFrame, model: str | None = None) -> DataFrame:
    """The similarity of each pair of the POIs' categories, from the packaged vectors or the spaCy `model`."""
    return similarity_of(pois.sparkSession, categories_of(pois), model, None)[0]


def categories_of(pois: DataFrame) -> list[str]:
    distinct = pois.where(F.col("category").isNotNull()).select("category").distinct()
    categories = sorted(row.category for row in distinct.limit(MAX_CATEGORIES + 1).collect())
    _check_count(len(categories))
    return categories


def similarity_of(
    spark: SparkSession, categories: list[str], model: str | None, given: pa.Table | None
) -> tuple[DataFrame, list[str]]:
    """The table, from `given` if there is one, and the categories that nothing is known about."""
    if given is not None:
        matrix, unknown = CategorySimilarity.from_table(given).among(categories)
    else:
        matrix, unknown = vectors.category_similarity(categories, model)
    return _long_form(spark, categories, matrix), unknown


def _long_form(spark: SparkSession, categories: Sequence[str], matrix: np.ndarray) -> DataFrame:
    """Spark is sent a row for each category, for a row for each pair could be more than it accepts."""
    rows = pa.table(
        {
            "category_a": pa.array(categories, pa.string()),
            "row": pa.array(list(matrix), pa.list_(pa.float64())),
        }
    )
    names = F.from_json(F.lit(json.dumps(list(categories))), "array<string>")
    return (
        spark.createDataFrame(rows)
        .select("category_a", F.posexplode("row").alias("column", "similarity"))
        .select("category_a", names[F.col("column")].alias("category_b"), "similarity")
    )


def _check_count(count: int) -> None:
    if count > MAX_CATEGORIES:
        raise InputError(
            f"There are more than {MAX_CATEGORIES:,} categories, which is the limit. Merge the rare ones."
        )
