import numpy as np
import pyarrow as pa
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from serendip.sylar.terms import as_matrix, learn_terms, term_vectors, words_of

TEXTS = ["Fishing, fishing and the fish-market.", "A market at https://example.org/boats", "", "Boats! 2024"]
STEMMED = ["fish fish fish market", "market", "", "boat"]


def test_words_are_stemmed_without_stop_words_numbers_or_addresses():
    words = words_of(pa.array(["The CAFÉS aren't at www.cafe.org, 24 cafés!", None]))
    assert (words.spellings.to_pylist(), words.stems.to_pylist()) == (["cafés"], ["café"])
    assert words.counts.toarray().tolist() == [[2], [0]]


@pytest.mark.parametrize("partitions", [1, 3])
def test_vectors_are_scikit_learns(spark, partitions):
    texts = spark.createDataFrame(list(zip("abcd", TEXTS, strict=True)), "id string, text string")
    terms = learn_terms(texts.repartition(partitions))
    assert terms["word"].to_pylist() == ["boats", "fishing", "market"]
    vectors = as_matrix(term_vectors(texts, terms).toArrow().sort_by("id"))[:, :3].toarray()
    assert np.allclose(vectors, TfidfVectorizer(sublinear_tf=True).fit_transform(STEMMED).toarray())
