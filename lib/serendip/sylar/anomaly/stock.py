"""A bounded sample of the catalogue. It sets the scales, and personal surprises are taken from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from serendip.config.content.anomaly import AnomalySettings
from serendip.sylar.anomaly.rules import many_small_fits
from serendip.sylar.anomaly.sound import Sound
from serendip.sylar.anomaly.tags import Tags
from serendip.sylar.anomaly.taste import Norm, Points, Sense, Taste

_PART_TRACKS = 2000


@dataclass(frozen=True)
class Shelf:
    """The `rows` of the stock that one sense can compare."""

    sense: Sense
    rows: np.ndarray
    ids: np.ndarray
    points: Points

    def part(self, draw: int) -> "Shelf":
        """Most tracks would be anomalous for any one user, so a part holds enough of them."""
        return self._parts[draw % len(self._parts)]

    @cached_property
    def _parts(self) -> list["Shelf"]:
        step = len(self.rows) // _PART_TRACKS + 1
        parts = (np.arange(first, len(self.rows), step) for first in range(step))
        return [Shelf(self.sense, self.rows[part], self.ids[part], self.points[part]) for part in parts]


class Stock(NamedTuple):
    """`tracks` have `track_id`, `tags` and `vector`. The earlier of them wins a tie."""

    tracks: pa.Table
    senses: list[Sense]

    @classmethod
    def of(cls, tracks: pa.Table, features: list[str], settings: AnomalySettings) -> "Stock":
        """Has a sense for each chosen method that some track has the data for."""
        senses: list[Sense] = []
        if settings.method != "gmm" and (tags := Tags.learn(tracks)).vocabulary:
            senses.append(tags)
        if settings.method != "kmeans" and tracks["vector"].null_count < len(tracks):
            senses.append(Sound.learn(tracks, features))
        return cls(tracks.select(["track_id", "tags", "vector"]), senses)

    def shelves(self) -> list[Shelf]:
        ids = self.tracks["track_id"].to_numpy()
        sensed = ((sense, *sense.points(self.tracks)) for sense in self.senses)
        return [Shelf(sense, rows, ids[rows], points) for sense, rows, points in sensed]

    def norms(self, settings: AnomalySettings) -> list[tuple[Sense, Norm]]:
        """What is usual in the catalogue."""
        with many_small_fits():
            tastes = [Taste.of(shelf.sense, shelf.points, settings) for shelf in self.shelves()]
        return [(taste.sense, taste.norm) for taste in tastes if taste]
