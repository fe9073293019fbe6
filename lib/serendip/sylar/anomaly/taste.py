"""One collection of tracks as one method sees it: its anomalies, and the new tracks that follow from them."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np
import pyarrow as pa

from serendip.config.content.anomaly import AnomalySettings
from serendip.sylar.anomaly.rules import ORDINARY, Verdicts

# A row for each track: sparse for tags, dense for sound.
Points = Any


class Norm(Protocol):
    """What is usual in a collection. A track whose strangeness is beyond the `edge` is far."""

    @property
    def edge(self) -> float: ...

    def judge(self, points: Points) -> Verdicts: ...


class Sense(Protocol):
    """A way to compare tracks: `Tags` or `Sound`."""

    @property
    def method(self) -> str: ...

    @property
    def resembling(self) -> str: ...

    def points(self, tracks: pa.Table) -> tuple[np.ndarray, Points]: ...

    def fit(self, points: Points, settings: AnomalySettings) -> Norm: ...

    def likeness(self, few: Points, many: Points) -> np.ndarray: ...

    def traits(self, points: Points, row: int, norm: Any) -> str: ...


class Taste(NamedTuple):
    """`anomalies` are the numbers of the anomalous `points`, the strangest first."""

    sense: Sense
    norm: Norm
    points: Points
    verdicts: Verdicts
    anomalies: np.ndarray

    @classmethod
    def of(cls, sense: Sense, points: Points, settings: AnomalySettings) -> "Taste | None":
        """None for too few tracks to tell what is usual."""
        if points.shape[0] < settings.min_tracks:
            return None
        return cls.under(sense, sense.fit(points, settings), points)

    @classmethod
    def under(cls, sense: Sense, norm: Norm, points: Points) -> "Taste":
        verdicts = norm.judge(points)
        anomalous = np.flatnonzero(verdicts.rule != ORDINARY)
        order = (-verdicts.strangeness[anomalous]).argsort(kind="stable")
        return cls(sense, norm, points, verdicts, anomalous[order])

    def resembles_anomaly(self, points: Points) -> np.ndarray:
        """Whether each new track is more like one of the anomalies than like any ordinary track."""
        likeness, ordinary = self.sense.likeness(points, self.points), self.verdicts.rule == ORDINARY
        return likeness[:, ~ordinary].max(axis=1, initial=0) > likeness[:, ordinary].max(axis=1, initial=0)

    def side_tastes(
        self, points: Points, unheard: np.ndarray, count: int
    ) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """Approach 1: each of the strangest anomalies, the `points` most like it, and their likeness."""
        if not len(seeds := self.anomalies[:count]):
            return
        likeness = self.sense.likeness(self.points[seeds], points)
        nearest = [highest(row * unheard, count) for row in likeness]
        found = np.unique(np.concatenate(nearest))
        fits = np.zeros(len(unheard), bool)
        fits[found] = self.resembles_anomaly(points[found])
        for seed, row, chosen in zip(seeds, likeness, nearest, strict=True):
            yield seed, chosen[fits[chosen]], row[chosen[fits[chosen]]]

    def new_ground(self, points: Points, unheard: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Approach 2: the `points` that would be anomalies, and their strangeness.

        Those nearest the edge come first. The very strangest would be much the same for everyone.
        """
        rule, strangeness = self.norm.judge(points)
        chosen = highest((unheard & (rule != ORDINARY)) / (1 + np.abs(strangeness - self.norm.edge)), count)
        return chosen, strangeness[chosen]


def highest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the `count` highest positive values, in order. The earlier wins a tie."""
    places = np.flatnonzero(values > 0)
    if len(places) > count:
        positive = values[places]
        places = places[positive >= np.partition(positive, -count)[-count]]
    return places[(-values[places]).argsort(kind="stable")[:count]]
