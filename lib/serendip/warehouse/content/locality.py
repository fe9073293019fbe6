"""Documents, the places that they name, and those that they suit."""

from serendip.warehouse.table import REJECTS, Table

DOCUMENTS = Table(
    "doc_id string, title string, text string, source string, latitude double, longitude double",
    "One article or other text. Its title or its text may be empty, but neither is null.",
)
PLACES = Table(
    "place_id string, name string, latitude double, longitude double",
    "One place for which content is wanted.",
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

TABLES = {
    "documents": DOCUMENTS,
    "document_rejects": REJECTS,
    "toponyms": TOPONYMS,
    "entities": ENTITIES,
    "places": PLACES,
    "place_rejects": REJECTS,
    "suitability": SUITABILITY,
    "suitability_scores": SCORES,
}
