"""The settings of `sylar anomaly`."""

from typing import Annotated, Literal

from pydantic import Field

from serendip.config.content.locality import Share
from serendip.config.input import ColumnChoice
from serendip.config.section import Count, Section, Seed

_Clusters = Annotated[Count, Field(ge=2, le=100)]
_Size = Annotated[int, Field(ge=0, le=1000, strict=True)]


class ListColumns(Section):
    user_id: ColumnChoice = None
    track_id: ColumnChoice = None
    rank: ColumnChoice = None
    score: ColumnChoice = None


class AnomalySettings(Section):
    """`clusters`, `components`, `small_cluster` and `far_tracks` hold for a collection of 1,000 tracks."""

    method: Literal["combined", "kmeans", "gmm"] = "combined"
    clusters: _Clusters = 10
    components: _Clusters = 8
    small_cluster: _Size = 20
    far_tracks: _Size = 20
    min_membership: Share = 0.6
    min_tracks: Annotated[Count, Field(ge=3)] = 10
    max_tracks: Annotated[Count, Field(ge=3, le=100_000)] = 1000
    min_rating: Share = 0.5
    candidates: Annotated[Count, Field(le=500_000)] = 20_000
    top_n: Annotated[Count, Field(le=1000)] = 10
    place_km: Annotated[float, Field(ge=0.1, le=5000)] = 25
    min_listeners: Count = 3
    max_added: _Size = 4
    spacing: Annotated[Count, Field(le=1000)] = 3
    seed: Seed = 0
