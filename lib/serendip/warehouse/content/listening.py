"""Listeners, what they have heard, and their playlists."""

from serendip.warehouse.table import REJECTS, Table

HISTORY = Table(
    "user_id string, doc_id string, track_id string, plays double, rating double, surprise double, "
    "novelty double, usefulness double, latitude double, longitude double, timestamp timestamp, mode string",
    "One story or track that a user heard, or both. The four ratings run from 0 to 1. mode says how the user "
    "came to it.",
)

STOPS = Table(
    "user_id string, stop int, km double, latitude double, longitude double",
    "A listener's place, or one of the evenly spaced points of their route.",
)
PLAYLISTS = Table(
    "user_id string, rank int, km double, doc_id string, title string, location string, latitude double, "
    "longitude double, distance_km double, kind string, score double, track_id string, "
    "is_surprising_track boolean, reason string",
    "One story of a playlist, with its music. km is how far along the route it plays. kind is typical, "
    "unusual, surprise or nearby.",
)

TABLES = {
    "history": HISTORY,
    "history_rejects": REJECTS,
    "stops": STOPS,
    "playlists": PLAYLISTS,
    "listener_rejects": REJECTS,
}
