"""A text as a mixture of LDA topics."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import digamma

from serendip.sylar.synthesis.words import vocabulary_of, word_counts

_LABEL_WORDS = 3
# A small corpus needs many passes, and a large one would take too long over them.
_MIN_PASSES, _MAX_PASSES, _TEXTS_SEEN = 10, 50, 100_000


class Topics(NamedTuple):
    """`weights` has, for each topic, the Dirichlet parameter of each word of the `vocabulary`."""

    vocabulary: np.ndarray
    weights: np.ndarray

    @classmethod
    def learn(cls, texts: Sequence[str], count: int, seed: int) -> "Topics":
        from sklearn.decomposition import LatentDirichletAllocation

        vocabulary = vocabulary_of(texts, min_texts=2, noun="documents")
        passes = min(max(_TEXTS_SEEN // len(texts), _MIN_PASSES), _MAX_PASSES)
        lda = LatentDirichletAllocation(
            count, doc_topic_prior=_prior(count), max_iter=passes, random_state=seed
        )
        return cls(vocabulary, lda.fit(word_counts(texts, vocabulary)).components_)

    def of(self, texts: Sequence[str]) -> np.ndarray:
        return self.mixtures(word_counts(texts, self.vocabulary))

    def mixtures(self, counts: csr_matrix) -> np.ndarray:
        """Each row sums to 1, and does not depend on the other rows."""
        from sklearn.decomposition import LatentDirichletAllocation

        lda = LatentDirichletAllocation(len(self.weights))
        lda.components_, lda.doc_topic_prior_ = self.weights, _prior(len(self.weights))
        lda.exp_dirichlet_component_ = np.exp(
            digamma(self.weights) - digamma(self.weights.sum(axis=1))[:, None]
        )
        return lda.transform(counts)

    def labels(self) -> list[str]:
        """For each topic, the words that add most to its divergence from the language as a whole."""
        own = self.weights / self.weights.sum(axis=1, keepdims=True)
        telling = own * np.log(own * self.weights.sum() / self.weights.sum(axis=0))
        return [", ".join(self.vocabulary[np.argsort(-row, kind="stable")[:_LABEL_WORDS]]) for row in telling]


def _prior(topics: int) -> float:
    """Worth up to ten words, so that a short text does not fall wholly to one topic."""
    return min(1, 10 / topics)
