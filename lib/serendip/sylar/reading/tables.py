"""What each of SyLAR's inputs becomes."""

from serendip.warehouse.tables import Table

DOCUMENTS = Table(
    "doc_id string, title string, text string, source string, latitude double, longitude double",
    "One article or other text. Its title or its text may be empty, but neither is null.",
)
PLACES = Table(
    "place_id string, name string, latitude double, longitude double",
    "One place for which content is wanted.",
)
SITES = Table("organisation string, latitude double, longitude double", "One fixed site of an organisation.")
LABELS = Table("doc_id string, place_id string, suits boolean", "Whether a document suits a place.")
TRACKS = Table(
    "track_id string, path string, title string, artist string, tags string, description string",
    "One piece of music. Commas separate its tags.",
)
PAIRS = Table(
    "doc_id string, track_id string, suits boolean", "One judgement of whether a track suits a document."
)
