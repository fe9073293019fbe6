"""Sorts what the recogniser found into places, persons and organisations, with the gazetteer's help.

A small model often takes a town for a person or a company, and never looks inside "Athens Police Department".
Such a doubtful name counts as a place if it is a large one, or lies near a place that is not in doubt.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from serendip.sylar.geotagging import evidence
from serendip.sylar.geotagging.gazetteer import Gazetteer
from serendip.sylar.geotagging.recognising import PARTS, Found
from serendip.sylar.geotagging.resolving import Span, Surroundings, resolve

_PLACES = ("GPE", "LOC")
_KINDS = {"PERSON": "person", "PER": "person", "ORG": "organisation"}
_DOUBTFUL = (*_KINDS, "FAC", "PRODUCT")
# The affinity of two towns about 100 km apart.
_CLOSE = 400
_WELL_KNOWN = 100_000
_MOST_NAMES = 200

_CORE = re.compile(r"(?:[Tt]he\s+)?(\w.*?)(?:['\u2019]s?)?[^\w.)]{0,9}$", re.DOTALL)
_DATELINE = re.compile(r"(?:^|(?<=[.\n]))\s?([A-Z][A-Z. ]{2,30}[A-Z])(?=[,:]|\s?[-\u2013\u2014(])")
_COUNTY = re.compile(r"\b(?:St\. )?[A-Z][\w-]{1,30} (?:County|Parish)\b")
_CIVIC = re.compile(
    r"(.{3,40}?) (?:City|Town|Township|Police|Fire|Sheriff|Mayor|Council|Public|Community|Regional|Municipal|"
    r"Area|High|Middle|Elementary|School|Schools|Hospital|Chamber|District|Department|Parks)\b"
)
_PLACE_NOUN = re.compile(
    r"\s(?:Street|St\.|Road|Avenue|Drive|Lane|Boulevard|Highway|Parkway|Park|River|Creek|Lake|Bay|Valley|"
    r"Mountains|Islands?|Township|County|[Pp]rovince|[Dd]istrict)$|^(?:Lake|Mount|Gulf of)\s"
)
_VAGUE = re.compile(r"(?:north|south)?(?:east|west)?(?:ern)?|earth|city|county|state|central", re.IGNORECASE)


class Entity(NamedTuple):
    part: str
    start: int
    end: int
    phrase: str
    kind: str
    entity: str


def toponyms_among(
    found: Sequence[Found], document: Mapping, gazetteer: Gazetteer, demonyms: bool
) -> list[Span]:
    """The document's place names, in reading order and without overlaps."""
    surnames = _in_full(found)
    named = [one for one in _trimmed(found) if not _VAGUE.fullmatch(one.phrase)]
    sure = [
        Span(*one[:4]) for one in named if _is_place(one, gazetteer, demonyms) and one.phrase not in surnames
    ]
    sure += [span for span in _matches(_COUNTY, document) if gazetteer.knows(span.phrase)]
    doubtful = [span for span in _doubtful(named, document) if span.phrase not in surnames]
    spans = sure + _borne_out(doubtful, _without_overlaps(sure), gazetteer)
    known = {span.phrase for span in spans if gazetteer.namesakes(span.phrase)}
    persons = [Span(*one[:4]) for one in named if _KINDS.get(one.label) == "person" and " " in one.phrase]
    every = _without_overlaps(spans, persons, _repeats(known, document))
    phrases = {span.phrase for span in spans}
    return [span for span in every if span.phrase in phrases]


def entities_among(found: Sequence[Found], toponyms: Sequence[Span]) -> list[Entity]:
    """A lone surname stands for the first person of that name whom the document names in full."""
    places, in_full = {span.phrase for span in toponyms}, _in_full(found)
    return [
        Entity(*one[:4], "person", in_full[one.phrase])
        if one.phrase in in_full
        else Entity(*one[:4], _KINDS[one.label], " ".join(one.phrase.split()))
        for one in _trimmed(found)
        if (one.label in _KINDS or one.phrase in in_full) and one.phrase not in places
    ]


def _in_full(found: Sequence[Found]) -> dict[str, str]:
    names = [one.phrase.split() for one in _trimmed(found) if _KINDS.get(one.label) == "person"]
    return {words[-1]: " ".join(words) for words in reversed(names) if len(words) > 1}


def _trimmed(found: Sequence[Found]) -> Iterator[Found]:
    """Without a leading article, a possessive or stray punctuation."""
    for one in found:
        if match := _CORE.search(one.phrase):
            yield one._replace(
                start=one.start + match.start(1), end=one.start + match.end(1), phrase=match[1]
            )


def _is_place(name: Found, gazetteer: Gazetteer, demonyms: bool) -> bool:
    """Two in three of the recogniser's places that the gazetteer lacks are none, unless they say so."""
    if name.label == "NORP":
        namesakes = gazetteer.namesakes(name.phrase) if demonyms else None
        return bool(namesakes and not evidence.is_local(gazetteer, namesakes.rows[:1])[0])
    if name.label in (*_PLACES, "FAC") and _PLACE_NOUN.search(name.phrase):
        return True
    return name.label in _PLACES and not name.phrase.islower() and bool(gazetteer.namesakes(name.phrase))


def _doubtful(named: Sequence[Found], document: Mapping) -> Iterator[Span]:
    for one in named:
        if one.label in _DOUBTFUL and not (one.phrase.isupper() and len(one.phrase) < 5):
            yield Span(*one[:4])
        if one.label in (*_DOUBTFUL, *_PLACES) and (civic := _CIVIC.match(one.phrase)):
            yield Span(one.part, one.start, one.start + civic.end(1), civic[1])
    yield from _matches(_DATELINE, document)


def _borne_out(doubtful: Sequence[Span], sure: Sequence[Span], gazetteer: Gazetteer) -> list[Span]:
    readings = resolve(sure[:_MOST_NAMES], gazetteer, Surroundings())
    anchors = np.array(sorted({reading.row for reading in readings if reading}), int)

    def is_place(phrase: str) -> bool:
        namesakes = gazetteer.knows(phrase) and gazetteer.namesakes(phrase)
        if not namesakes or not len(rows := namesakes.rows[~namesakes.by_alias]):
            return False
        large = gazetteer.population[rows[0]] >= _WELL_KNOWN
        return bool(large or evidence.affinity(gazetteer, rows, anchors).max(initial=0) >= _CLOSE)

    places = set(filter(is_place, {span.phrase for span in doubtful}))
    return [span for span in doubtful if span.phrase in places]


def _repeats(phrases: set[str], document: Mapping) -> Iterator[Span]:
    """A name that is a place once is one wherever the document has it."""
    for part in PARTS:
        text = document[part] or ""
        for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase))[:_MOST_NAMES]:
            end = 0
            while (start := text.find(phrase, end)) >= 0:
                end = start + len(phrase)
                if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
                    yield Span(part, start, end, phrase)


def _matches(pattern: re.Pattern[str], document: Mapping) -> Iterator[Span]:
    for part in PARTS:
        for match in pattern.finditer(document[part] or ""):
            yield Span(part, *match.span(pattern.groups), match[pattern.groups])


def _without_overlaps(*groups: Iterable[Span]) -> list[Span]:
    """In reading order. Of two spans that overlap, the one that is given first stays."""
    taken: dict[str, set[int]] = {part: set() for part in PARTS}
    kept = []
    for span in (span for group in groups for span in group):
        if taken[span.part].isdisjoint(characters := range(span.start, span.end)):
            taken[span.part].update(characters)
            kept.append(span)
    return sorted(kept, key=lambda span: (PARTS.index(span.part), span.start))
