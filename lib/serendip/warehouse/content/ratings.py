"""Predicted ratings, and how open each user is to surprises."""

from serendip.warehouse.table import REJECTS, Table

PREDICTED_RATINGS = Table(
    "user_id string, doc_id string, method string, rating double, predicted double, is_unusual boolean",
    "One rating, and what a method predicts for it from the others.",
)
RATING_SCORES = Table("method string, metric string, value double", "One measure of a method's predictions.")
RECEPTIVENESS = Table("user_id string, receptiveness double", "How open a user is to surprises, from 0 to 1.")
CORRELATIONS = Table(
    "trait string, correlation double, users bigint", "How a trait goes with the users' serendipity scores."
)
SEREN_SCORES = Table("mode string, ratings bigint", "How the items that came by one mode were rated.")

TABLES = {
    "predicted_ratings": PREDICTED_RATINGS,
    "rating_scores": RATING_SCORES,
    "receptiveness": RECEPTIVENESS,
    "receptiveness_correlations": CORRELATIONS,
    "seren_scores": SEREN_SCORES,
    "interest_rejects": REJECTS,
}
