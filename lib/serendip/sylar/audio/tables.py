"""The table that `audio-features` writes beside `tracks`."""

from serendip.warehouse.tables import Table

TRACK_FEATURES = Table(
    "track_id string, feature string, value double",
    "One feature of a track's sound. A track has all of the features or none.",
)
