"""SyLAR's inputs and tables."""

from serendip.warehouse.table import Table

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

_SPAN = "doc_id string, part string, start int, end int, phrase string"

TOPONYMS = Table(
    f"{_SPAN}, geonames_id bigint, latitude double, longitude double, name string, kind string, "
    "granularity int, hierarchy string, importance double",
    "One mention of a place. start and end count characters from 0 in the part, 'title' or 'text', and end "
    "is exclusive. Of kind 'guess', a name that the gazetteer lacks, put at a place named near it.",
)
ENTITIES = Table(
    f"{_SPAN}, kind string, entity string",
    "One mention of a person or an organisation, with start and end as in toponyms. entity is the name, "
    "completed where the document gives a person's in full elsewhere.",
)

SUITABILITY = Table(
    "doc_id string, place_id string, rule string, location string, distance_km double, origin string, "
    "entity string",
    "One document that suits one target place, with the first reason: the rule that ties the place to one "
    "of the document's locations, and that location's origin.",
)
SCORES = Table(
    "algorithm string, true_positives double, false_positives double, true_negatives double, "
    "false_negatives double, accuracy double, precision double, recall double, f1 double, "
    "false_positive_rate double",
    "How one algorithm does on the labelled pairs. 'random' is what a fair coin is expected to do.",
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

_REJECTS = Table("source string, reason string, row string", "One input row or file that could not be used.")

CONTENT_TABLES = {
    "documents": DOCUMENTS,
    "toponyms": TOPONYMS,
    "entities": ENTITIES,
    "places": PLACES,
    "suitability": SUITABILITY,
    "suitability_scores": SCORES,
    "tracks": TRACKS,
    "track_features": TRACK_FEATURES,
    "document_music": DOCUMENT_MUSIC,
    "areas": AREAS,
    "area_music": AREA_MUSIC,
    "synthesis_model": SYNTHESIS_MODEL,
    "synthesis_metrics": SYNTHESIS_METRICS,
    **{f"{kind}_rejects": _REJECTS for kind in ("document", "place", "track", "pair")},
}
