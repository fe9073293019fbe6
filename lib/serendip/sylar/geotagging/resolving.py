"""Chooses the place that each name in one document means."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from serendip.sylar.geotagging import evidence
from serendip.sylar.geotagging.gazetteer import Gazetteer, Namesakes

# Names are weighed together in runs of at most this many candidates, so that time grows with length alone.
_RUN = 600
_OFTEN = 0.25


class Span(NamedTuple):
    part: str
    start: int
    end: int
    phrase: str


class Reading(NamedTuple):
    """A row of the gazetteer: the place that is meant, or for a guess one that is thought to be near it."""

    row: int
    guessed: bool = False


class Surroundings(NamedTuple):
    """What is known beside the text: the town at the document's coordinates, and the places that its source
    names most, each with its share of the source's documents."""

    home: int | None = None
    usual: Sequence[tuple[int, float]] = ()


def resolve(spans: Sequence[Span], gazetteer: Gazetteer, surroundings: Surroundings) -> list[Reading | None]:
    """A reading of each span, or None where there is nothing to go by. The spans are in reading order."""
    senses = _senses(spans, gazetteer)
    distinct = {_identity(sense): sense for sense in senses if sense}
    chosen: dict[tuple, int] = {}
    for run in _runs(list(distinct.values())):
        chosen.update(zip(map(_identity, run), _likeliest(run, gazetteer, surroundings), strict=True))
    readings = [Reading(chosen[_identity(sense)]) if sense else None for sense in senses]
    return readings if all(readings) else _with_guesses(readings, spans, gazetteer, surroundings)


def _with_guesses(
    readings: list[Reading | None], spans: Sequence[Span], gazetteer: Gazetteer, surroundings: Surroundings
) -> list[Reading | None]:
    """An unknown name is put at the place that follows it, as in "Old Mill, Dover", or else at the focus."""
    focus = _focus([reading.row for reading in readings if reading], gazetteer, surroundings)
    following = [
        reading.row if reading and _adjacent(*pair) else focus
        for pair, reading in zip(pairwise(spans), readings[1:], strict=True)
    ]
    return [
        reading or (None if near is None else Reading(near, guessed=True))
        for reading, near in zip(readings, [*following, focus], strict=True)
    ]


def _identity(sense: Namesakes) -> tuple:
    return sense.key, sense.rows.tobytes()


def _adjacent(first: Span, second: Span) -> bool:
    return first.part == second.part and 0 < second.start - first.end <= 2


def _senses(spans: Sequence[Span], gazetteer: Gazetteer) -> list[Namesakes | None]:
    """What each span may mean. "Paris, Texas" narrows both names, and with them every bare "Paris"."""
    senses = [gazetteer.namesakes(span.phrase) for span in spans]
    narrowed: dict[int, Namesakes] = {}
    for number, (first, second) in enumerate(pairwise(spans)):
        inner, outer = narrowed.get(number) or senses[number], senses[number + 1]
        if inner and outer and _adjacent(first, second):
            within = gazetteer.encloses(outer.rows, inner.rows)
            if within.any() and not _listed(inner, outer, gazetteer):
                narrowed[number] = _only(inner, np.flatnonzero(within.any(axis=1)))
                narrowed[number + 1] = _only(outer, np.flatnonzero(within.any(axis=0)))
    first_narrowed = {sense.key: sense for sense in reversed(narrowed.values())}
    return [
        sense and (narrowed.get(number) or first_narrowed.get(sense.key) or sense)
        for number, sense in enumerate(senses)
    ]


def _only(sense: Namesakes, kept: np.ndarray) -> Namesakes:
    return sense._replace(rows=sense.rows[kept], by_alias=sense.by_alias[kept])


def _listed(first: Namesakes, second: Namesakes, gazetteer: Gazetteer) -> bool:
    """Whether two names are peers, as in "China, Mexico", although Mexico has a town called China."""
    leading, others = first.rows[0], second.rows[:2]
    peers = (gazetteer.kind[others] == gazetteer.kind[leading]) & (
        gazetteer.population[others] >= evidence.LARGE
    )
    spelled_out = len(second.key) > 3 and first.key != second.key
    return bool(spelled_out and gazetteer.population[leading] >= evidence.LARGE and peers.any())


def _runs(senses: list[Namesakes]) -> list[list[Namesakes]]:
    runs: dict[int, list[Namesakes]] = {}
    for sense, total in zip(senses, np.cumsum([len(sense.rows) for sense in senses]), strict=True):
        runs.setdefault(total // _RUN, []).append(sense)
    return list(runs.values())


def _likeliest(senses: list[Namesakes], gazetteer: Gazetteer, surroundings: Surroundings) -> list[int]:
    rows = np.concatenate([sense.rows for sense in senses])
    sizes = [len(sense.rows) for sense in senses]
    starts = np.cumsum([0, *sizes[:-1]])
    key = np.repeat(np.unique([sense.key for sense in senses], return_inverse=True)[1], sizes)
    prior = evidence.priors(gazetteer, rows, np.concatenate([sense.by_alias for sense in senses]))
    lift = evidence.affinity(gazetteer, rows, rows) * (key[:, None] != key)
    scores = evidence.scores(prior, _outside(rows, starts, sizes, gazetteer, surroundings), lift, starts)
    winners = [
        start + scores[start : start + size].argmax() for start, size in zip(starts, sizes, strict=True)
    ]
    return rows[winners].tolist()


def _outside(
    rows: np.ndarray, starts: np.ndarray, sizes: list[int], gazetteer: Gazetteer, surroundings: Surroundings
) -> np.ndarray:
    """A source's earlier reading of a name is no evidence for that name, or a wrong one would stay wrong."""
    support = np.zeros(len(rows))
    if surroundings.usual:
        usual, shares = map(np.array, zip(*surroundings.usual, strict=True))
        namesake = np.repeat(np.logical_or.reduceat(rows[:, None] == usual, starts), sizes, axis=0)
        support += (evidence.affinity(gazetteer, rows, usual) * ~namesake) @ shares
    if surroundings.home is not None:
        support += evidence.affinity(gazetteer, rows, np.array([surroundings.home]))[:, 0]
    return support


def _focus(rows: list[int], gazetteer: Gazetteer, surroundings: Surroundings) -> int | None:
    """The local place with the most mentions around it, or without one the place that is named most."""
    mentions = Counter(rows) + Counter({row: share for row, share in surroundings.usual if share >= _OFTEN})
    if surroundings.home is not None:
        mentions[surroundings.home] += 1
    if not mentions:
        return None
    places, counts = map(np.array, zip(*mentions.most_common(_RUN), strict=True))
    local = evidence.is_local(gazetteer, places)
    if not local.any():
        return int(places[0])
    around = np.log1p(evidence.affinity(gazetteer, places[local], places)) @ counts
    return int(places[local][around.argmax()])
