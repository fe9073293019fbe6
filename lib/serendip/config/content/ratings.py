"""The settings of `sylar ratings` and `sylar receptiveness`."""

from typing import Annotated

from pydantic import Field

from serendip.config.content.listening import HistorySettings
from serendip.config.content.locality import Share
from serendip.config.input import ColumnChoice
from serendip.config.section import Count, Section, Seed


class InterestColumns(Section):
    user_id: ColumnChoice = None
    topic: ColumnChoice = None
    rating: ColumnChoice = None


class RatingSettings(Section):
    """How a rating is predicted, and when a story is serendipitous."""

    radius_km: Annotated[float, Field(ge=0.1, le=5000)] = 300
    threshold: Share = 0.75
    margin: Annotated[float, Field(ge=-1, le=1)] = 0.2
    min_raters: Count = 3
    user_ratings: Annotated[Count, Field(le=100_000)] = 500
    place_ratings: Annotated[Count, Field(le=100_000)] = 500
    seed: Seed = 0


class ReceptivenessSettings(HistorySettings):
    """`scale` is that of the interests. A trait counts half when it rests on `evidence` observations."""

    evidence: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 5
    user_items: Annotated[Count, Field(ge=2, le=100_000)] = 100
    seed: Seed = 0
