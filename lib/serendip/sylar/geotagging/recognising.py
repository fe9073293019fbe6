"""Runs spaCy's entity recogniser over documents, in batches."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from serendip.errors import SetupError

if TYPE_CHECKING:
    from spacy.language import Language

PARTS = ("title", "text")
# Small batches stay in the processor's cache.
BATCH = 16
# spaCy's memory grows with the text, and it refuses a million characters.
_PIECE = 20_000
_UNUSED = ("tagger", "morphologizer", "parser", "senter", "attribute_ruler", "lemmatizer")


class Found(NamedTuple):
    """A name, with spaCy's label for it."""

    part: str
    start: int
    end: int
    phrase: str
    label: str


@lru_cache(maxsize=1)
def load_recogniser(model: str) -> Language:
    """The spaCy model with this name or in this folder, with only what finds entities."""
    import spacy

    try:
        language = spacy.load(model, exclude=_UNUSED)
    except OSError:
        wanted = model if model.isidentifier() and not Path(model).exists() else "en_core_web_sm"
        raise SetupError(
            f"The spaCy model '{model}' is not installed: run `python -m spacy download {wanted}`, "
            "or set geotag.model to a model's folder."
        ) from None
    if not any("doc.ents" in language.get_pipe_meta(name).assigns for name in language.pipe_names):
        raise SetupError(
            f"The spaCy model '{model}' finds no named entities: set geotag.model to one that does, "
            "such as en_core_web_sm."
        )
    # The small models' recogniser has its own encoder, and the shared one served only what was left out.
    encoder: Any = dict(language.pipeline).get("tok2vec")
    if encoder and not encoder.listening_components:
        language.remove_pipe("tok2vec")
    return language


def recognise(documents: Sequence[Mapping], language: Language) -> list[list[Found]]:
    """The entities in each document's title and then its text."""
    pieces = (
        (piece, (number, part, offset))
        for number, document in enumerate(documents)
        for part in PARTS
        for offset, piece in _pieces(document[part] or "")
    )
    found: list[list[Found]] = [[] for _ in documents]
    for parsed, (number, part, offset) in language.pipe(pieces, as_tuples=True, batch_size=BATCH):
        for entity in parsed.ents:
            start, end = offset + entity.start_char, offset + entity.end_char
            found[number].append(Found(part, start, end, documents[number][part][start:end], entity.label_))
    return found


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    """A long text is cut at the end of a line or a sentence where it has one."""
    start = 0
    while start < len(text):
        end = start + _PIECE
        if end < len(text):
            breaks = (text.rfind(mark, start + _PIECE // 2, end) + 1 for mark in ("\n", ". ", " "))
            end = next(filter(None, breaks), end)
        yield start, text[start:end]
        start = end
