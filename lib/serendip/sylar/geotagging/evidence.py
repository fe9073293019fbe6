"""How likely each namesake is: by its own size, and by the places that are named with it.

Two places in one area support each other by as much as that area is a small share of the world, since that is
how much likelier the pair is in one story than by chance.
"""

from typing import NamedTuple

import numpy as np

from serendip.geography import EARTH_RADIUS_KM
from serendip.sylar.geotagging.gazetteer import LEVELS, TOWN, Gazetteer
from serendip.sylar.geotagging.places import KINDS

LARGE = 500_000
_WORLD = 8e9
_HAMLET = 300
_FAMOUS_NAMES = 70
_ROUNDS = 3
_COUNTRY = KINDS.index("country")
_COUNTY = KINDS.index("county")
_REGION = KINDS.index("region")


class Weights(NamedTuple):
    """In natural logarithms, but for `near_km` and the exponent `context`."""

    famous: float = 2.0
    alias: float = -3.0
    country: float = 3.0
    state: float = 1.0
    county: float = -0.5
    same_continent: float = -3.0
    same_country: float = -2.0
    same_state: float = -1.5
    same_county: float = -3.0
    both_famous: float = 3.0
    near: float = 8.0
    near_km: float = 50.0
    context: float = 1.5


WEIGHTS = Weights()


def priors(gazetteer: Gazetteer, rows: np.ndarray, by_alias: np.ndarray) -> np.ndarray:
    """The logarithm of how often each place is meant, all else unknown."""
    w, kind = WEIGHTS, gazetteer.kind[rows]
    by_kind = np.array([w.country, w.country, w.state, w.county, w.county, 0, w.state, w.county])
    famous = is_famous(gazetteer, rows) & (kind >= TOWN)
    return (
        np.log(gazetteer.population[rows] + _HAMLET) + by_kind[kind] + w.famous * famous + w.alias * by_alias
    )


def affinity(gazetteer: Gazetteer, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How much likelier each of `rows` (down) is in a story that names each of `others` (across)."""
    w = WEIGHTS
    by_level = np.exp([w.same_continent, w.same_country, w.same_state, w.same_county])
    areas, other_areas = gazetteer.areas[rows], gazetteer.areas[others]
    rarity = np.where(areas >= 0, by_level * _WORLD / (gazetteer.inhabitants[rows] + 1e6), 0)
    lift = sum(
        rarity[:, level, None] * (areas[:, level, None] == other_areas[:, level]) for level in range(LEVELS)
    )
    chords = np.sqrt(np.maximum(2 - 2 * gazetteer.points[rows] @ gazetteer.points[others].T, 0))
    both_local = np.outer(is_local(gazetteer, rows), is_local(gazetteer, others))
    lift += np.outer(is_famous(gazetteer, rows), is_famous(gazetteer, others)) * np.exp(w.both_famous)
    return lift + both_local * np.exp(w.near - chords * (EARTH_RADIUS_KM / w.near_km))


def is_famous(gazetteer: Gazetteer, rows: np.ndarray) -> np.ndarray:
    """Continents, countries and world cities, which are named together however far apart they lie."""
    known_abroad = (gazetteer.alternate_names[rows] >= _FAMOUS_NAMES) & (gazetteer.kind[rows] == TOWN)
    return (gazetteer.kind[rows] <= _COUNTRY) | (known_abroad & (gazetteer.population[rows] >= LARGE))


def is_local(gazetteer: Gazetteer, rows: np.ndarray) -> np.ndarray:
    """Whether a place is small enough for its one point to say what is near it."""
    return (gazetteer.kind[rows] >= _COUNTY) & (gazetteer.kind[rows] != _REGION)


def scores(prior: np.ndarray, outside: np.ndarray, lift: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The score of each candidate, by belief propagation. Those of a name are adjacent, from its start.

    `outside` is a candidate's support from beyond the document. What a name hears from another leaves out
    what it told that one, or two wrong readings would talk each other up.
    """
    name = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(prior)))
    heard = np.zeros((len(prior), len(starts)))
    for _ in range(_ROUNDS):
        from_others = np.maximum(heard.sum(axis=1, keepdims=True) - heard, 0)
        odds = np.exp(prior)[:, None] * (1 + outside[:, None] + from_others) ** WEIGHTS.context
        told = odds / np.add.reduceat(odds, starts)[name]
        heard = np.add.reduceat(lift * told.T[name], starts, axis=1)
    return prior + WEIGHTS.context * np.log1p(outside + heard.sum(axis=1))
