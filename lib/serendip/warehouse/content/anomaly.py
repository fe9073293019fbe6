"""The tracks that do not fit their collection, and the surprises that follow from them."""

from serendip.warehouse.table import REJECTS, Table

ANOMALIES = Table(
    "user_id string, track_id string, method string, reason string",
    "One track that is unlike the rest of a user's.",
)
TRACK_SURPRISES = Table(
    "user_id string, approach string, rank int, track_id string, score double, reason string",
    "One track that may surprise.",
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
