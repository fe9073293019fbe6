"""The category scores of Eq. 6.7 to 6.9."""

from pyspark.sql import Column
from pyspark.sql import functions as F

from serendip.config.content.feed import FeedSettings


def place_score(kind: Column, distance_km: Column, settings: FeedSettings) -> Column:
    """Eq. 6.7: w / log2(2 + D), for what lies `distance_km` from a user's own place of this `kind`.

    It is null for work and school. `settings.nearby_km` is for the caller to apply.
    """
    weight = (
        F.when(kind == "home", settings.home_weight)
        .when(kind == "current", settings.current_weight)
        .when(kind == "visited", settings.visited_weight)
    )
    return weight / F.log2(2 + distance_km)


def institution_score(uses: Column, settings: FeedSettings) -> Column:
    """Eq. 6.8: w / (1 + n), for an employer or a school that the user's own activity names `uses` times."""
    return F.when(uses > 0, settings.used_weight).otherwise(settings.unused_weight) / (1 + uses)


def tie_score(contacts: Column, settings: FeedSettings) -> Column:
    """Eq. 6.9: w / (1 + f_INT), for an author with whom the user has had so many `contacts`."""
    weight = F.when(contacts > 0, settings.strong_tie_weight).otherwise(settings.weak_tie_weight)
    return weight / (1 + contacts)
