import pytest

from cities import rows_of, table_of
from serendip import category_similarity
from serendip.categories import MAX_CATEGORIES
from serendip.errors import InputError
from serendip.graph.similarity import CategorySimilarity


def test_a_given_table_matches_loosely_and_holds_both_ways():
    given = CategorySimilarity.from_table(table_of("category_similarity", [("deli/bodega", "BAR ", 0.25)]))
    matrix, lacking = given.among(["Bar", "Deli / Bodega", "Zoo"])
    assert matrix.tolist() == [[1, 0.25, 0], [0.25, 1, 0], [0, 0, 1]]
    assert lacking == ["Zoo"]


def test_every_pair_of_the_pois_categories_gets_a_row(spark):
    pois = spark.createDataFrame([("Coffee Shop",), ("Café",), (None,), ("Café",)], "category string")
    values = {(a, b): value for a, b, value in rows_of(category_similarity(pois))}
    assert len(values) == 4
    assert values["Café", "Coffee Shop"] == pytest.approx(0.66, abs=0.02)


def test_too_many_categories_are_refused(spark):
    with pytest.raises(InputError, match="more than 2,000 categories"):
        category_similarity(spark.range(MAX_CATEGORIES + 1).selectExpr("string(id) AS category"))
