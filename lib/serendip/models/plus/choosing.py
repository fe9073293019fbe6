"""Turns scored candidates into a list of varied kinds, and decides where it should end."""

import numpy as np

from serendip.models.base import NO_POI
from serendip.models.compiled import inner, kernel

# A list goes on for as long as that loses less than this share of its worth.
_MARGIN = 0.02


@kernel
def choose(
    scores: np.ndarray, kinds: np.ndarray, repeat_tilts: np.ndarray, top_n: int
) -> tuple[np.ndarray, np.ndarray]:
    """The columns of each row's best `top_n`, and their scores when they were chosen. It uses up `scores`.

    The first choice of a kind adds their repeat tilts to the others of that kind. A score of minus infinity
    is never chosen, and ties go to the first column.
    """
    columns, chosen = np.empty((len(scores), top_n), np.int32), np.empty((len(scores), top_n))
    for row, left in enumerate(scores):
        for rank in range(top_n):
            best, highest = NO_POI, -np.inf
            for column, score in enumerate(left):
                if score > highest:
                    best, highest = column, score
            columns[row, rank], chosen[row, rank] = best, highest
            if best == NO_POI:
                continue
            kind, repeated = kinds[row, best], False
            for earlier in columns[row, :rank]:
                repeated |= kinds[row, earlier] == kind
            for column in range(0 if repeated else len(left)):
                left[column] += repeat_tilts[row, column] * (kinds[row, column] == kind)
            left[best] = -np.inf
    return columns, chosen


@kernel
def give_way(columns: np.ndarray, worth: np.ndarray, famous: np.ndarray, shortest: np.ndarray) -> None:
    """Ends a list early, but not before its `shortest`, if the `famous` that would fill it are `worth` more.

    The best places for a newcomer, or in a small town, often fail the three tests, and only the fallback may
    list those.
    """
    totals, listed = np.empty(columns.shape[1] + 1), np.empty(worth.shape[1], np.int8)
    for row in range(len(columns)):
        length = _totals(columns[row], worth[row], famous[row], listed, totals)
        highest = 0.0
        for total in totals[shortest[row] : length + 1]:
            highest = max(highest, total)
        while totals[length] < highest * (1 - _MARGIN):
            length -= 1
            columns[row, length] = NO_POI


@inner
def _totals(
    columns: np.ndarray, worth: np.ndarray, famous: np.ndarray, listed: np.ndarray, totals: np.ndarray
) -> int:
    """The worth of the filled list for each length of its own part. Returns the longest."""
    filler, own, last = 1, 2, len(columns) - 1
    for column in range(len(listed)):
        listed[column] = 0
    total = 0.0
    for column in famous[: len(columns)]:
        listed[column], total = filler, total + worth[column]
    totals[0] = total
    for length, column in enumerate(columns):
        if column == NO_POI:
            return length
        if listed[column] != filler:
            while listed[famous[last]] != filler:
                last -= 1
            listed[famous[last]], total = 0, total + worth[column] - worth[famous[last]]
        listed[column], totals[length + 1] = own, total
    return len(columns)
