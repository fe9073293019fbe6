"""Section 6.4.1.1: K-Means on tags."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_matrix

from serendip.config.content.anomaly import AnomalySettings
from serendip.sylar.anomaly import rules
from serendip.sylar.anomaly.rules import Verdicts, Yardstick

_MAX_TAGS, _NAMED_TAGS = 20_000, 3
_DENSE_CELLS = 100_000
_LEAST_DEVIATION = 0.05
# The strangeness that a track, or a small cluster's tracks on average, must exceed to be distant.
_DISTANT = 1.0


class Clusters(NamedTuple):
    """A collection's clusters. A `lone` one is small and distant, and a track beyond the `edge` is far."""

    centres: np.ndarray
    large: np.ndarray
    lone: np.ndarray
    yardstick: Yardstick
    edge: float
    usual: np.ndarray

    def judge(self, points: csr_matrix) -> Verdicts:
        distances = _distances(points, self.centres)
        strangeness = self.yardstick.strangeness(distances[self.large].min(axis=0))
        far = np.where(strangeness > self.edge, rules.FAR, rules.ORDINARY)
        return Verdicts(np.where(self.lone[distances.argmin(axis=0)], rules.SMALL_CLUSTER, far), strangeness)


class Tags(NamedTuple):
    """A track is a row of length 1, so that having many tags does not make it strange."""

    vocabulary: list[str]
    method: str = "kmeans"
    resembling: str = "tagged like"

    @classmethod
    def learn(cls, tracks: pa.Table) -> "Tags":
        """The commonest tags, in that order."""
        counts = pa.table(pc.value_counts(_tags_of(tracks)[1]).flatten(), ["tag", "uses"])
        ranked = counts.filter(pc.field("tag") != "").sort_by([("uses", "descending"), ("tag", "ascending")])
        return cls(ranked["tag"][:_MAX_TAGS].to_pylist())

    def points(self, tracks: pa.Table) -> tuple[np.ndarray, csr_matrix]:
        """The numbers of the rows that have a known tag, and a point for each."""
        owners, tags = _tags_of(tracks)
        columns = np.asarray(pc.index_in(tags, pa.array(self.vocabulary, pa.string())).fill_null(-1))
        rows, cells = np.unique(owners[columns >= 0], return_inverse=True)
        shape = len(rows), len(self.vocabulary)
        points = csr_matrix((np.ones(len(cells)), (cells, columns[columns >= 0])), shape)
        lengths = np.diff(points.indptr)
        points.data = np.repeat(lengths**-0.5, lengths)
        return rows, points

    def fit(self, points: csr_matrix, settings: AnomalySettings) -> Clusters:
        tracks = points.shape[0]
        centres = _centres(points, rules.cluster_count(settings.clusters, tracks), settings.seed)
        distances = _distances(points, centres)
        labels = distances.argmin(axis=0)
        large = rules.are_large(labels, len(centres), settings.small_cluster)
        apart = distances[large].min(axis=0)
        yardstick = Yardstick.of(apart[large[labels]], _LEAST_DEVIATION)
        strangeness = yardstick.strangeness(apart)
        lone = ~large & (np.bincount(labels, strangeness - _DISTANT, len(centres)) > 0)
        most_far = round(rules.scaled(settings.far_tracks, tracks))
        edge = np.sort(strangeness[~lone[labels]])[::-1][most_far:].max(initial=_DISTANT)
        usual = np.bincount(points.indices, minlength=points.shape[1])
        return Clusters(centres, large, lone, yardstick, edge, usual)

    def likeness(self, few: csr_matrix, many: csr_matrix) -> np.ndarray:
        """Few × many cosines."""
        return (many @ few.T).toarray().T.round(rules.DECIMALS)

    def traits(self, points: csr_matrix, row: int, norm: Clusters) -> str:
        """The track's tags that the collection has least of."""
        tags = points.indices[points.indptr[row] : points.indptr[row + 1]]
        rarest = tags[norm.usual[tags].argsort(kind="stable")[:_NAMED_TAGS]]
        return f"its tag{'s' * (len(rarest) > 1)} {', '.join(self.vocabulary[tag] for tag in rarest)}"


def _tags_of(tracks: pa.Table) -> tuple[np.ndarray, pa.Array]:
    """Every tag in lower case, after the number of its row."""
    lists = pc.split_pattern(pc.utf8_lower(tracks["tags"].combine_chunks()), ",")
    return np.asarray(pc.list_parent_indices(lists)), pc.utf8_trim_whitespace(pc.list_flatten(lists))


def _centres(points: csr_matrix, clusters: int, seed: int) -> np.ndarray:
    """The fit sees only the tags that the collection has, and as a dense array where that is quicker."""
    from sklearn.cluster import KMeans

    used, columns = np.unique(points.indices, return_inverse=True)
    own = csr_matrix((points.data, columns, points.indptr), (points.shape[0], len(used)))
    model = KMeans(clusters, n_init=1, max_iter=30, tol=0, random_state=seed)
    model.fit(own.toarray() if own.shape[0] * len(used) <= _DENSE_CELLS else own)
    centres = np.zeros((clusters, points.shape[1]))
    centres[:, used] = model.cluster_centers_
    return centres


def _distances(points: csr_matrix, centres: np.ndarray) -> np.ndarray:
    """Centres × points: |a − b|² = |a|² − 2ab + |b|², where a point's length is 1."""
    squared = np.einsum("ij,ij->i", centres, centres)[:, None] - 2 * (points @ centres.T).T + 1
    return np.sqrt(np.maximum(squared, 0)).round(rules.DECIMALS)
