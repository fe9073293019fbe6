"""What suitability writes."""

from serendip.warehouse.tables import Table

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
TABLES = {"suitability": SUITABILITY, "suitability_scores": SCORES}
