"""How alike two categories are, from the spaCy vectors of their words."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import TYPE_CHECKING

import numpy as np

from serendip.errors import SetupError

if TYPE_CHECKING:
    from spacy.language import Language

# Enough to hide the last bits, in which one machine's matrix product differs from another's.
_DECIMALS = 6


def category_similarity(categories: Sequence[str], model: str | None = None) -> tuple[np.ndarray, list[str]]:
    """The similarity of each pair of `categories`, and the categories that have no vector.

    Similarity is the cosine of the mean vectors of two categories' words, clipped to [0, 1]. A category
    with no vector is similar to itself alone. `model` is a spaCy model's name or folder; without one, the
    packaged vectors are used.
    """
    language, width, vector_of = _packaged_vectors() if model is None else _model_vectors(model)
    # A sum points the same way as a mean, and a word without a vector adds nothing to it.
    sums = np.zeros((len(categories), width))
    for row, category in enumerate(categories):
        for word in category_words(category, language):
            sums[row] += vector_of(word)
    unknown = [category for category, vector in zip(categories, sums, strict=True) if not vector.any()]
    return _cosines(sums), unknown


def category_words(category: str, language: Language) -> list[str]:
    """The lower-cased alphabetic tokens of `category`."""
    return [token.lower_ for token in language.make_doc(category) if token.is_alpha]


def load_model(model: str) -> Language:
    """The tokeniser and vectors of the spaCy model with this name or in this folder."""
    import spacy

    try:
        language = spacy.load(model, config={"nlp": {"pipeline": [], "disabled": []}})
    except OSError:
        raise SetupError(
            f"'{model}' is neither an installed spaCy model nor a folder with a model's config.cfg: "
            f"check the name, or run `python -m spacy download {_downloadable(model)}`."
        ) from None
    if not language.vocab.vectors.size:
        raise SetupError(
            f"The spaCy model '{model}' has no word vectors: name one that has, such as en_core_web_lg "
            "after running `python -m spacy download en_core_web_lg`."
        )
    return language


def _downloadable(model: str) -> str:
    return model if model.isidentifier() else "en_core_web_lg"


def _model_vectors(model: str) -> tuple[Language, int, Callable[[str], np.ndarray]]:
    language = load_model(model)
    return language, language.vocab.vectors_length, lambda word: np.asarray(language.vocab.get_vector(word))


def _packaged_vectors() -> tuple[Language, int, Callable[[str], np.ndarray]]:
    from spacy.lang.en import English

    with (files("serendip") / "graph/data/vectors.npz").open("rb") as file, np.load(file) as table:
        rows = {word: row for row, word in enumerate(table["words"].tolist())}
        levels, steps = table["levels"], table["steps"].astype(np.float64)
    width = levels.shape[1]

    def vector_of(word: str) -> np.ndarray:
        return levels[rows[word]] * steps[rows[word]] if word in rows else np.zeros(width)

    return English(), width, vector_of


def _cosines(vectors: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    directions = vectors / np.where(lengths > 0, lengths, 1)
    above_diagonal = np.triu(directions @ directions.T, k=1).clip(0, 1).round(_DECIMALS)
    return above_diagonal + above_diagonal.T + np.eye(len(vectors))
