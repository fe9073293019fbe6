"""Texts as counts of their words."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix

from serendip.errors import InputError

MAX_WORDS = 20_000
# A hyphen joins: "hip-hop" is not about hips.
_WORD = r"\b[^\W\d_][\w-]*\w"


def vocabulary_of(texts: Sequence[str], min_texts: int, noun: str) -> np.ndarray:
    """The commonest words that `min_texts` of the `texts` have, less English stop words, in order."""
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(token_pattern=_WORD, stop_words="english", min_df=min_texts, binary=True)
    try:
        uses = np.asarray(counter.fit_transform(texts).sum(axis=0)).ravel()
    except ValueError:
        raise InputError(
            f"The {noun} have too few words to go by. Give more of them, or fuller ones."
        ) from None
    words = counter.get_feature_names_out()[np.argsort(-uses, kind="stable")[:MAX_WORDS]]
    return np.array(sorted(word for word in words if len(word) <= 100))


def word_counts(texts: Sequence[str], vocabulary: np.ndarray) -> csr_matrix:
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer(token_pattern=_WORD, vocabulary=vocabulary, dtype=np.float64).transform(texts)
