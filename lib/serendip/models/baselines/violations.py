"""Rank-GeoFM's gradient steps: each moves a visited POI up past one that wrongly rivals it.

A user's row is their taste and then their geographical taste. A POI's is its own factors and then its
neighbours' mean. A score is the product of two rows.
"""

from typing import NamedTuple

import numpy as np

from serendip.models.baselines.vectors import add_scaled, dot, vectorised

_STRIDE = 32


class Training(NamedTuple):
    """The factors, each user's POIs and check-ins from `starts`, and the constants of a step.

    `rates` is the learning rate times the rank's weight, by how many draws it took to find a violator.
    `own_counts` is scratch space, a zero for each POI.
    """

    users: np.ndarray
    pois: np.ndarray
    starts: np.ndarray
    visited: np.ndarray
    counts: np.ndarray
    own_counts: np.ndarray
    rates: np.ndarray
    margin: np.float32
    max_norm: np.float32
    max_geo_norm: np.float32


@vectorised
def learn(
    training: Training, users: np.ndarray, drawn: np.ndarray, scores: np.ndarray, luck: np.ndarray
) -> None:
    """One step for each POI of each of `users`, whose `scores` for the `drawn` POIs are given.

    `luck` has two uniform numbers for each pair: one shuffles, and one picks where its draws begin.
    """
    visited, counts = training.visited, training.counts
    for row in range(len(users)):
        first, end = training.starts[users[row]], training.starts[users[row] + 1]
        for pair in range(first, end):
            training.own_counts[visited[pair]] = counts[pair]
        for pair in range(first, end):
            other = pair + int(luck[pair, 0] * (end - pair))
            visited[pair], visited[other] = visited[other], visited[pair]
            counts[pair], counts[other] = counts[other], counts[pair]
            offset = int(luck[pair, 1] * len(drawn))
            _learn_pair(training, training.users[users[row]], visited[pair], drawn, scores[row], offset)
        for pair in range(first, end):
            training.own_counts[visited[pair]] = 0


@vectorised
def _learn_pair(
    training: Training, user: np.ndarray, poi: int, drawn: np.ndarray, scores: np.ndarray, offset: int
) -> None:
    """Goes once round the draws from `offset`, and steps at the first violator."""
    to_beat = dot(user, training.pois[poi]) - training.margin
    for start, end in ((offset, len(drawn)), (0, offset)):
        draw = start + _first_above(scores[start:end], to_beat)
        while draw < end:
            rival = drawn[draw]
            if training.own_counts[rival] < training.own_counts[poi]:
                # Earlier steps may have put this one right already.
                scores[draw] = dot(user, training.pois[rival])
                if scores[draw] > to_beat:
                    chance = 1 / (1 + np.exp(to_beat - scores[draw]))
                    size = training.rates[(draw - offset) % len(drawn)] * chance * (1 - chance)
                    _step(training, user, training.pois[poi], training.pois[rival], np.float32(size))
                    return
            draw += 1 + _first_above(scores[draw + 1 : end], to_beat)


@vectorised
def _first_above(scores: np.ndarray, limit: np.float32) -> int:
    """The position of the first score above `limit`, or the length. Whole strides are tested in SIMD."""
    position = 0
    while position + _STRIDE <= len(scores):
        stride, found = scores[position:], False
        for lane in range(_STRIDE):
            found |= stride[lane] > limit
        if found:
            break
        position += _STRIDE
    while position < len(scores) and not scores[position] > limit:
        position += 1
    return position


@vectorised
def _step(training: Training, user: np.ndarray, poi: np.ndarray, rival: np.ndarray, size: np.float32) -> None:
    for factor in range(len(user)):
        user[factor] += size * (poi[factor] - rival[factor])
    half = len(user) // 2
    add_scaled(poi[:half], size, user)
    add_scaled(rival[:half], -size, user)
    _shorten(user[:half], training.max_norm)
    _shorten(user[half:], training.max_geo_norm)
    _shorten(poi[:half], training.max_norm)
    _shorten(rival[:half], training.max_norm)


@vectorised
def _shorten(row: np.ndarray, max_norm: np.float32) -> None:
    squared = dot(row, row)
    if squared > max_norm * max_norm:
        scale = max_norm / np.sqrt(squared)
        for factor in range(len(row)):
            row[factor] *= scale
