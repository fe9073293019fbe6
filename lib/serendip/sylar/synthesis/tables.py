"""The tables that `synthesis` writes."""

from serendip.warehouse.tables import Table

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
