"""Tracks, their sound, and the music for a text or an area."""

from serendip.warehouse.table import REJECTS, Table

TRACKS = Table(
    "track_id string, path string, title string, artist string, tags string, description string",
    "One piece of music. Commas separate its tags.",
)
TRACK_FEATURES = Table(
    "track_id string, feature string, value double",
    "One feature of a track's sound. A track has all of the features or none.",
)

CHOICE = "model string, verdict string, rank int, track_id string, distance double, reason string"

DOCUMENT_MUSIC = Table(
    f"doc_id string, {CHOICE}", "One of the nearest matched, neutral or unsuitable tracks for a document."
)
AREA_MUSIC = Table(
    f"area_id string, {CHOICE}", "One of the nearest matched, neutral or unsuitable tracks for an area."
)
AREAS = Table(
    "area_id string, latitude double, longitude double, documents bigint",
    "One cluster of geotagged documents. A place has the music of the nearest area.",
)
SYNTHESIS_MODEL = Table(
    "part string, content binary", "One array of what was learned, in NumPy's NPY format."
)
SYNTHESIS_METRICS = Table(
    "model string, metric string, value double, improvement double",
    "One cross-validated measure of a model, and the share by which it beats a coin.",
)

TABLES = {
    "tracks": TRACKS,
    "track_rejects": REJECTS,
    "track_features": TRACK_FEATURES,
    "pair_rejects": REJECTS,
    "document_music": DOCUMENT_MUSIC,
    "areas": AREAS,
    "area_music": AREA_MUSIC,
    "synthesis_model": SYNTHESIS_MODEL,
    "synthesis_metrics": SYNTHESIS_METRICS,
}
