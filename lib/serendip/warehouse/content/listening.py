"""Listeners, what they have heard, and their playlists."""

from serendip.warehouse.table import REJECTS, Table

HISTORY = Table(
    "user_id string, doc_id string, track_id string, plays double, rating double, surprise double, "
    "novelty double, usefulness double, latitude double, longitude double, timestamp timestamp, mode string",
    "One story or track that a user heard, or both. The four ratings run from 0 to 1. mode says how the user "
    "came to it.",
)

TABLES = {"history": HISTORY, "history_rejects": REJECTS}
