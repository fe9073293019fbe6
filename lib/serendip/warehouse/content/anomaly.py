"""The tracks that do not fit their collection, and the surprises that follow from them."""

from serendip.warehouse.table import REJECTS, Table

ANOMALIES = Table(
    "user_id string, track_id string, method string, rule string, score double, reason string",
    "One track that a method finds unlike the rest of a user's, or without a user_id of the catalogue.",
)
TRACK_SURPRISES = Table(
    "user_id string, approach string, rank int, track_id string, score double, reason string, "
    "method string, context string, latitude double, longitude double",
    "One track that may surprise a user, or without a user_id anyone. Only out_of_place has a context, and "
    "a position if that is a place.",
)
TRACK_LISTS = Table(
    "user_id string, rank int, track_id string, source string, reason string",
    "One track of a base recommender's list, or a surprise that was added to it.",
)

TABLES = {
    "anomalies": ANOMALIES,
    "track_surprises": TRACK_SURPRISES,
    "track_lists": TRACK_LISTS,
    "list_rejects": REJECTS,
}
