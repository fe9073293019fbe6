"""Section 6.4.1.2: a Gaussian mixture on audio features."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from serendip.config.content.anomaly import AnomalySettings
from serendip.sylar.anomaly import rules
from serendip.sylar.anomaly.rules import Verdicts, Yardstick

# In the catalogue's variances. Without it, a component of a few tracks would have no width.
_ADDED_VARIANCE = 0.05
_LEAST_DEVIATION = 1.0
_EDGE = 3.0
# With a larger share of the tracks between them, the components overlap, and lying there is not unusual.
_MOST_BETWEEN = 0.25
_NAMED_FEATURES = 2


class Mixture(NamedTuple):
    """A component's weighted log density is a point's product with its `slopes`, plus its `offsets`."""

    slopes: np.ndarray
    offsets: np.ndarray
    large: np.ndarray
    yardstick: Yardstick
    min_membership: float
    usual: np.ndarray
    edge: float = _EDGE

    def judge(self, points: np.ndarray) -> Verdicts:
        densities = self.slopes @ points.T + self.offsets
        membership = 1 / np.exp(densities - densities.max(axis=0)).sum(axis=0)
        strangeness = self.yardstick.strangeness(-densities[self.large].max(axis=0))
        rule = np.where(membership < self.min_membership, rules.BETWEEN, rules.ORDINARY)
        rule[strangeness > self.edge] = rules.FAR
        rule[~self.large[densities.argmax(axis=0)]] = rules.SMALL_CLUSTER
        return Verdicts(rule, strangeness)


class Sound(NamedTuple):
    """A track is its standardised features and then their squares.

    Distances and log densities are linear in those, so each takes one matrix product.
    """

    features: list[str]
    means: np.ndarray
    deviations: np.ndarray
    method: str = "gmm"
    resembling: str = "sounds like"

    @classmethod
    def learn(cls, tracks: pa.Table, features: list[str]) -> "Sound":
        """Some of the `tracks` must have a `vector` of the `features`."""
        values = _values(tracks, len(features))
        varies = np.ptp(values, axis=0) > 0
        return cls(features, values.mean(axis=0), np.where(varies, values.std(axis=0), np.inf))

    def points(self, tracks: pa.Table) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of the rows that have features, and a point for each."""
        standard = (_values(tracks, len(self.features)) - self.means) / self.deviations
        return np.flatnonzero(tracks["vector"].is_valid()), np.hstack([standard, standard**2])

    def fit(self, points: np.ndarray, settings: AnomalySettings) -> Mixture:
        from sklearn.mixture import GaussianMixture

        standard = np.ascontiguousarray(points[:, : len(self.features)])
        model = GaussianMixture(
            rules.cluster_count(settings.components, len(points)),
            covariance_type="diag",
            init_params="k-means++",
            reg_covar=_ADDED_VARIANCE,
            tol=0.01,
            max_iter=30,
            random_state=settings.seed,
        )
        labels = model.fit_predict(standard)
        means, precisions = model.means_, model.precisions_
        slopes = np.hstack([means * precisions, -precisions / 2])
        offsets = np.log(model.weights_) + (np.log(precisions) - means**2 * precisions).sum(axis=1) / 2
        large = rules.are_large(labels, len(means), settings.small_cluster)
        densities = slopes[large] @ points[large[labels]].T + offsets[large, None]
        yardstick = Yardstick.of(-densities.max(axis=0), _LEAST_DEVIATION)
        usual = standard.mean(axis=0)
        mixture = Mixture(slopes, offsets[:, None], large, yardstick, settings.min_membership, usual)
        are_distinct = np.mean(mixture.judge(points).rule == rules.BETWEEN) <= _MOST_BETWEEN
        return mixture if are_distinct else mixture._replace(min_membership=0)

    def likeness(self, few: np.ndarray, many: np.ndarray) -> np.ndarray:
        """Few × many: 1 / (1 + the mean squared difference of the standardised features)."""
        width = len(self.features)
        squared = np.hstack([-2 * few[:, :width], np.ones((len(few), width))]) @ many.T
        squared += few[:, width:].sum(axis=1, keepdims=True) + width
        return np.divide(width, squared, out=squared).round(rules.DECIMALS, out=squared)

    def traits(self, points: np.ndarray, row: int, norm: Mixture) -> str:
        """The features in which the track is furthest from the collection's mean."""
        gaps = points[row, : len(self.features)] - norm.usual
        widest = (-np.abs(gaps)).argsort(kind="stable")[:_NAMED_FEATURES]
        return "its " + " and ".join(f"{'high' if gaps[n] > 0 else 'low'} {self.features[n]}" for n in widest)


def _values(tracks: pa.Table, width: int) -> np.ndarray:
    return np.asarray(pc.list_flatten(tracks["vector"]), float).reshape(-1, width)
