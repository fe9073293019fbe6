"""The settings of `sylar history` and `sylar playlists`."""

from typing import Annotated

from pydantic import AfterValidator, Field, FiniteFloat

from serendip.config.content.columns import PositionColumns
from serendip.config.content.locality import Kilometres, Share
from serendip.config.input import ColumnChoice
from serendip.config.section import Count, Section


class ListenerColumns(PositionColumns):
    user_id: ColumnChoice = None
    place: ColumnChoice = None
    route: ColumnChoice = None


class HistoryColumns(PositionColumns):
    user_id: ColumnChoice = None
    doc_id: ColumnChoice = None
    track_id: ColumnChoice = None
    plays: ColumnChoice = None
    rating: ColumnChoice = None
    surprise: ColumnChoice = None
    novelty: ColumnChoice = None
    usefulness: ColumnChoice = None
    timestamp: ColumnChoice = None
    mode: ColumnChoice = None


def _rising(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] >= ends[1]:
        raise ValueError("give the lowest rating and then the highest, such as [1, 7].")
    return ends


class HistorySettings(Section):
    """The lowest and the highest rating that a user can give."""

    scale: Annotated[tuple[FiniteFloat, FiniteFloat], AfterValidator(_rising)] = (1, 5)


class PlaylistSettings(Section):
    """How long a playlist is, how much of it may surprise, and who counts as a local."""

    length: Annotated[Count, Field(le=200)] = 12
    surprise_share: Share = 1 / 3
    local_km: Kilometres = 50
