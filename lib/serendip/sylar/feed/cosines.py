"""The content score of 6.6.3.5: the cosine between a post and the centroid of a user's activity."""

import numpy as np
from scipy.sparse import csr_matrix

from serendip.models.compiled import kernel

Sparse = tuple[np.ndarray, np.ndarray, np.ndarray]


def cosines(activity: csr_matrix, vectors: csr_matrix, users: np.ndarray, posts: np.ndarray) -> np.ndarray:
    """One for each pair of `users` and `posts`. `activity` is users × posts; `vectors` have length 1 or 0."""
    sums = (activity @ vectors).sorted_indices()
    by_user = np.argsort(users)
    ends = np.searchsorted(users[by_user], np.arange(sums.shape[0] + 1))
    return _cosines(_arrays(sums), _arrays(vectors), (ends, by_user, posts), vectors.shape[1])


def _arrays(matrix: csr_matrix) -> Sparse:
    return matrix.indptr, matrix.indices, matrix.data


@kernel
def _cosines(sums: Sparse, vectors: Sparse, pairs: Sparse, width: int) -> np.ndarray:
    """A user's centroid is spread out once, so a pair costs one look-up for each term of its post."""
    (own_ends, own_terms, own_weights), (ends, terms, weights), (pair_ends, by_user, posts) = (
        sums,
        vectors,
        pairs,
    )
    found, centroid = np.zeros(len(posts)), np.zeros(width)
    for user in range(len(own_ends) - 1):
        own, squares = range(own_ends[user], own_ends[user + 1]), 0.0
        for entry in own:
            centroid[own_terms[entry]] = own_weights[entry]
            squares += own_weights[entry] ** 2
        for pair in by_user[pair_ends[user] : pair_ends[user + 1]]:
            product = 0.0
            for entry in range(ends[posts[pair]], ends[posts[pair] + 1]):
                product += centroid[terms[entry]] * weights[entry]
            if product > 0:
                found[pair] = min(product / np.sqrt(squares), 1.0)
        for entry in own:
            centroid[own_terms[entry]] = 0
    return found
