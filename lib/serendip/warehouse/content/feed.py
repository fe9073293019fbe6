"""The places that mean something to a user, and the feed of their friends' posts."""

from serendip.warehouse.table import REJECTS, Table

PLACE_KINDS = ("home", "current", "visited")
INSTITUTION_KINDS = ("work", "school")

PROFILES = Table(
    "user_id string, kind string, name string, latitude double, longitude double",
    "One place or institution of a user. kind is home, current, visited, work or school.",
)
RELEVANT_LOCATIONS = Table(
    "user_id string, name string, latitude double, longitude double, friend_id string, own_place string, "
    "kind string, distance_km double",
    "A user's own place, or the place of friend_id near one. own_place, kind and distance_km are those of "
    "the nearest place of the user.",
)
FEED = Table(
    "user_id string, rank int, post_id string, author_id string, category string, category_score double, "
    "content_score double, score double, reason string",
    "One post of a friend in a user's feed. category is LBS, WEBS, TS, MTCS or GS.",
)

TABLES = {
    "profiles": PROFILES,
    "profile_rejects": REJECTS,
    "relevant_locations": RELEVANT_LOCATIONS,
    "feed": FEED,
    "feed_rejects": REJECTS,
}
