"""Predicted ratings, and how open each user is to surprises."""

from serendip.warehouse.table import REJECTS, Table

PREDICTED_RATINGS = Table(
    "user_id string, doc_id string, method string, rating double, surprise double, predicted double, "
    "is_unusual boolean",
    "One rating, and what a method predicts for it from the others; null where it knows nothing.",
)
RATING_SCORES = Table("method string, metric string, value double", "One measure of a method's predictions.")
RECEPTIVENESS = Table(
    "user_id string, receptiveness double, unpredictability double, curiosity double, "
    "interest_variance double, interest_diversity double, story_spread double, track_spread double, "
    "reviews bigint, strict bigint, mild bigint, weak bigint, serendipity double",
    "How open a user is to surprises, from 0 to 1; the traits behind that; and the serendipity they met.",
)
CORRELATIONS = Table(
    "trait string, correlation double, users bigint", "How a trait goes with the users' serendipity scores."
)
SEREN_SCORES = Table(
    "mode string, ratings bigint, liked double, surprising double, useful double, seren_1 double, "
    "seren_2 double, seren_3 double, serendipity_rating double",
    "How the items that came by one mode were rated. The row without a mode is for all items together.",
)

TABLES = {
    "predicted_ratings": PREDICTED_RATINGS,
    "rating_scores": RATING_SCORES,
    "receptiveness": RECEPTIVENESS,
    "receptiveness_correlations": CORRELATIONS,
    "seren_scores": SEREN_SCORES,
    "interest_rejects": REJECTS,
}
