"""Cuts the packaged word vectors from a spaCy model.

The table holds every word of the given categories, and then the most common lower-case words.
"""

import argparse
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np
from spacy.language import Language

from serendip.graph.vectors import category_words, load_model

PACKAGED = Path(__file__).parents[1] / "lib/serendip/graph/data/vectors.npz"
# As many as fit in 6 MB.
WORDS = 22_800


def common_words(language: Language) -> Iterator[str]:
    """Lower-case words, most common first: the order of the keys in spaCy's English models."""
    keys = (language.vocab.strings[key] for key in language.vocab.vectors.key2row)
    return (word for word in keys if word.isalpha() and word.islower())


def choose_words(language: Language, categories: Iterable[str], count: int) -> list[str]:
    needed = {word for category in categories for word in category_words(category, language)}
    known = sorted(filter(language.vocab.has_vector, needed))
    others = (word for word in common_words(language) if word not in needed)
    return sorted(islice(chain(known, others), max(count, len(known))))


def quantise(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each vector as one-byte levels, and the step that scales them back."""
    steps = np.abs(vectors).max(axis=1) / np.iinfo(np.int8).max
    return np.rint(vectors / steps[:, None]).astype(np.int8), steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a spaCy model's name or folder")
    parser.add_argument("categories", nargs="+", type=Path, help="UTF-8 files with one category a line")
    parser.add_argument("--words", type=int, default=WORDS, help="how many words to keep")
    parser.add_argument("--output", type=Path, default=PACKAGED)
    arguments = parser.parse_args()

    language = load_model(arguments.model)
    categories = [name for file in arguments.categories for name in file.read_text("utf-8").splitlines()]
    words = choose_words(language, categories, arguments.words)
    levels, steps = quantise(np.array([language.vocab.get_vector(word) for word in words]))
    np.savez_compressed(arguments.output, words=words, levels=levels, steps=steps)
    print(f"{len(words):,} words, {arguments.output.stat().st_size:,} bytes in {arguments.output}")


if __name__ == "__main__":
    main()
