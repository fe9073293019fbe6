"""One model's lists in one region, beside what the users really did."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from serendip.models.base import NO_POI


@dataclass(frozen=True)
class Trial:
    """The first four have a row for each user and a column for each rank.

    `hits` marks the listed POIs in the user's ground truth, `explained` those that a neighbour visited, and
    `popular` is the user's popularity list. `truth` counts each user's ground truth. `categories` (-1 if
    unknown) and `positions` (unit vectors, NaN if unknown) have a row for each POI.
    """

    pois: np.ndarray
    hits: np.ndarray
    explained: np.ndarray
    popular: np.ndarray
    truth: np.ndarray
    categories: np.ndarray
    positions: np.ndarray

    @property
    def n(self) -> int:
        return self.pois.shape[1]

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.count_nonzero(self.pois != NO_POI, axis=1)

    @cached_property
    def hit_counts(self) -> np.ndarray:
        return np.count_nonzero(self.hits, axis=1)

    def top(self, n: int) -> Self:
        ranked = ("pois", "hits", "explained", "popular")
        return replace(self, **{name: np.ascontiguousarray(getattr(self, name)[:, :n]) for name in ranked})
