"""What the two methods share: the rules of section 6.4.1, and how its numbers follow a collection's size."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

ORDINARY, SMALL_CLUSTER, FAR, BETWEEN = range(4)
RULES = ("", "small_cluster", "far", "between")
# Few enough to hide the last bits, in which one matrix product differs from another.
DECIMALS = 6
_STUDIED_TRACKS = 1000


class Verdicts(NamedTuple):
    """For each track, the `rule` that makes it anomalous or `ORDINARY`, and its `strangeness`."""

    rule: np.ndarray
    strangeness: np.ndarray


class Yardstick(NamedTuple):
    """Turns a method's measure into strangeness: deviations above the mean of the large clusters' tracks."""

    mean: float
    deviation: float

    @classmethod
    def of(cls, measures: np.ndarray, least_deviation: float) -> "Yardstick":
        return cls(measures.mean(), max(measures.std(), least_deviation))

    def strangeness(self, measures: np.ndarray) -> np.ndarray:
        return ((measures - self.mean) / self.deviation).round(DECIMALS)


def scaled(size: int, tracks: int) -> float:
    """A `size` that holds for 1,000 tracks, for this many.

    Tracks are clusters × their size, so in a smaller collection each of the two shrinks by the square root.
    """
    share = tracks / _STUDIED_TRACKS
    return size * max(share, sqrt(share))


def cluster_count(most: int, tracks: int) -> int:
    return max(2, min(ceil(scaled(most, tracks)), most, tracks))


def are_large(labels: np.ndarray, clusters: int, small_cluster: int) -> np.ndarray:
    """For each cluster. The largest always is."""
    sizes = np.bincount(labels, minlength=clusters)
    return sizes >= np.clip(scaled(small_cluster, len(labels)), 1, sizes.max())


@contextmanager
def many_small_fits() -> Iterator[None]:
    """One thread, and none of scikit-learn's checks, which take longer than a fit to 50 tracks."""
    from sklearn import config_context
    from sklearn.exceptions import ConvergenceWarning

    with (
        threadpool_limits(1),
        config_context(assume_finite=True, skip_parameter_validation=True),
        # Fewer distinct tracks than clusters, or a fit that is cut short, does no harm.
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        yield
