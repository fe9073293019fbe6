"""Predictions for one block of users, from its rows and the vectors that they name."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_matrix, eye, vstack
from scipy.spatial import KDTree

from serendip.config.content.ratings import RatingSettings
from serendip.geography import unit_vectors
from serendip.sylar.ratings.equations import Identity, Ratings, cbf, pi_cbf, ratio
from serendip.sylar.ratings.sums import Stories, Sum
from serendip.sylar.terms import as_matrix
from serendip.warehouse.table import Table

ANSWERS = Table(
    "user_id string, doc_id string, rating double, surprise double, user_mean double, cbf double, "
    "pi_cbf double, likeness double, is_unusual boolean",
    "",
)


class Role(IntEnum):
    """A row is a question, a story that its user heard, or a rating that bears on its place."""

    ASKED = 0
    HEARD = 1
    ABOUT_PLACE = 2
    GIVEN_AT_PLACE = 3


@dataclass(frozen=True)
class _Block:
    """Each row's user, story and place as numbers. With `hold_out`, a question never sees its own rating."""

    roles: np.ndarray
    users: np.ndarray
    docs: np.ndarray
    places: np.ndarray
    ratings: np.ndarray
    asked: np.ndarray
    stories: Stories
    hold_out: bool

    def sum(self, members: np.ndarray, groups: np.ndarray, weights: np.ndarray) -> Sum:
        shape = groups.max() + 1, self.stories.vectors.shape[0]
        matrix = csr_matrix((weights[members], (groups[members], self.docs[members])), shape)
        held = np.zeros(len(self.asked))
        if self.hold_out:
            held += weights[self.asked] * self._among(members, groups, self.users, self.docs)
        return Sum(self.stories, matrix, groups[self.asked], held)

    def rated(self, members: np.ndarray, groups: np.ndarray) -> Ratings:
        return Ratings(*(self.sum(members, groups, by) for by in (np.ones(len(groups)), self.ratings)))

    def other_raters(self, members: np.ndarray) -> np.ndarray:
        """At each question's place."""
        users = self.users.max() + 1
        places = np.unique(self.places[members] * users + self.users[members]) // users
        raters = np.bincount(places, minlength=self.places.max() + 1)
        return raters[self.places[self.asked]] - self._among(members, self.places, self.users)

    def _among(self, members: np.ndarray, *columns: np.ndarray) -> np.ndarray:
        keys = np.ravel_multi_index(columns, [column.max() + 1 for column in columns])
        return np.isin(keys[self.asked], keys[members])


def answers(rows: pa.Table, vectors: pa.Table, settings: RatingSettings, hold_out: bool) -> pa.Table:
    """Rows of `ANSWERS`. The `vectors` without a `doc_id` are general identities, with θ as `similarity`."""
    # One order of vectors gives one order of additions, however the rows arrived.
    vectors = vectors.sort_by([("doc_id", "ascending"), ("identity_id", "ascending")])
    block = _numbered(rows, vectors, hold_out)
    questions, heard = rows.take(block.asked), block.roles == Role.HEARD
    own = block.rated(heard & ~np.isnan(block.ratings), block.users)
    given = block.roles == Role.GIVEN_AT_PLACE
    identity, excess = _identity(block, questions, vectors, settings)

    cold = pi_cbf(block.rated(given, block.places), identity)
    cold[block.other_raters(given) < settings.min_raters] = np.nan
    welcome = block.sum(heard & ~(block.ratings < 0.5), block.users, np.ones(len(rows)))
    values = {
        "user_mean": own.mean(),
        "cbf": cbf(own),
        "pi_cbf": np.where(own.plain.total > 0, pi_cbf(own, identity), cold),
        "likeness": Identity(welcome).cosine().clip(0, 1),
    }
    return pa.table(
        {name: questions[name] for name in ("user_id", "doc_id", "rating", "surprise")}
        | {name: pa.array(value.round(6), from_pandas=True) for name, value in values.items()}
        | {"is_unusual": pa.array(excess.round(6) < settings.margin, mask=np.isnan(excess))}
    )


def _numbered(rows: pa.Table, vectors: pa.Table, hold_out: bool) -> _Block:
    """A story without a vector gets a last one, of zeros."""
    matrix = as_matrix(vectors)
    matrix.resize(len(vectors) + 1, matrix.shape[1])
    docs = np.asarray(pc.index_in(rows["doc_id"], vectors["doc_id"]).fill_null(len(vectors)), np.int64)
    users, places = _numbers(rows["user_id"]), _numbers(rows["place"])
    roles, ratings = rows["role"].to_numpy(), rows["rating"].to_numpy()
    asked = np.flatnonzero(roles == Role.ASKED)
    return _Block(roles, users, docs, places, ratings, asked, Stories(matrix, docs[asked]), hold_out)


def _identity(
    block: _Block, questions: pa.Table, vectors: pa.Table, settings: RatingSettings
) -> tuple[Identity, np.ndarray]:
    """The rating-weighted identity, or the nearest general one where too few have rated.

    With it comes how far each story's cosine to it exceeds θ, the mean cosine of the place's own stories.
    """
    about = block.roles == Role.ABOUT_PLACE
    # On the dissertation's scale of 1 to 5, where the lowest rating still has a weight.
    rated = block.sum(about, block.places, 1 + 4 * block.ratings)
    plain = block.sum(about, block.places, np.ones(len(about)))
    is_rated = block.other_raters(about) >= settings.min_raters

    nearest, (places, width) = _nearest_general(questions, vectors), rated.weights.shape
    weights = vstack([rated.weights, eye(width)], format="csr")
    groups = np.where(is_rated, rated.groups, places + nearest)
    identity = Identity(replace(rated, weights=weights, groups=groups, held=rated.held * is_rated))
    cosine, theta = identity.cosine(), ratio(identity.cosines(plain), plain.total)

    # A general identity's θ compares each member with the rest, so a member's cosine must too.
    home = np.append(_numbers(vectors["identity_id"]), -1)
    similarity, story = np.append(vectors["similarity"].to_numpy(), np.nan), block.stories.rows
    general = np.where(home[story] == home[nearest], similarity[story], cosine) - similarity[nearest]
    return identity, np.where(is_rated, cosine - theta, general)


def _nearest_general(questions: pa.Table, vectors: pa.Table) -> np.ndarray:
    """Its row among the vectors, or the row of zeros."""
    general, placed = (np.flatnonzero(rows["latitude"].is_valid()) for rows in (vectors, questions))
    nearest = np.full(len(questions), len(vectors))
    if len(general):
        nearest[placed] = general[KDTree(_points(vectors, general)).query(_points(questions, placed))[1]]
    return nearest


def _numbers(values: pa.ChunkedArray) -> np.ndarray:
    return np.asarray(pc.index_in(values, pc.unique(values)), np.int64)


def _points(rows: pa.Table, chosen: np.ndarray) -> np.ndarray:
    return unit_vectors(*(rows[name].to_numpy()[chosen] for name in ("latitude", "longitude")))
