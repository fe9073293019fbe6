"""What is written of each place, and the stories that are usual or unusual there."""

from serendip.warehouse.table import REJECTS, Table

TERMS = Table(
    "term int, stem string, word string, idf double",
    "One stem of the documents, and its commonest spelling.",
)
DOCUMENT_TERMS = Table(
    "doc_id string, terms array<int>, weights array<float>", "A document's TF-IDF vector, of length 1."
)
IDENTITIES = Table(
    "identity_id string, latitude double, longitude double, radius_km double, documents bigint, "
    "mean_similarity double, top_terms string, terms array<int>, weights array<float>",
    "One cluster of geotagged documents, and the mean of their TF-IDF vectors. radius_km reaches its "
    "farthest document. mean_similarity is null with fewer than three different texts.",
)
DOCUMENT_IDENTITIES = Table(
    "doc_id string, identity_id string, latitude double, longitude double, similarity double, "
    "is_event boolean, text_id bigint",
    "Where a document lies, and its cosine to the rest of the identity there: null if it has no words, or "
    "the identity fewer than three different texts. Copies of one text share a text_id.",
)
PLACE_STORIES = Table(
    "place_id string, method string, rank int, doc_id string, distance_km double, similarity double, "
    "reason string",
    "One story for a place, by one of the five recommenders.",
)

TABLES = {
    "terms": TERMS,
    "document_terms": DOCUMENT_TERMS,
    "identities": IDENTITIES,
    "document_identities": DOCUMENT_IDENTITIES,
    "place_stories": PLACE_STORIES,
    "story_rejects": REJECTS,
}
