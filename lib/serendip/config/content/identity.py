"""The settings of `sylar identity` and `sylar stories`."""

from typing import Annotated

from pydantic import Field

from serendip.config.section import Count, Listed, Section, Seed

Distance = Annotated[float, Field(gt=0, le=20_000)]


EVENT_KEYWORDS = (
    *("anniversary", "carnival", "ceremony", "championship", "concert", "conference", "contest", "event"),
    *("expo", "festival", "fundraiser", "gala", "marathon", "parade", "pilgrimage", "rally", "tournament"),
)


class IdentitySettings(Section):
    """How documents are clustered, and what is kept of a cluster."""

    radius_km: Distance | None = None
    max_identities: Annotated[Count, Field(le=100_000)] = 10_000
    centroid_terms: Annotated[Count, Field(le=100_000)] = 1000
    top_terms: Annotated[Count, Field(le=100)] = 8
    event_keywords: Annotated[tuple[str, ...], Listed] = EVENT_KEYWORDS
    seed: Seed = 0


class StorySettings(Section):
    """How many stories each recommender lists, and from how far."""

    top_n: Annotated[Count, Field(le=1000)] = 10
    max_km: Distance | None = None
    seed: Seed = 0
