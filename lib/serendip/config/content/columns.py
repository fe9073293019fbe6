"""The columns of documents, places, tracks and judgements."""

from typing import Annotated

from serendip.config.input import ColumnChoice
from serendip.config.section import Listed, Section


class PositionColumns(Section):
    latitude: ColumnChoice = None
    longitude: ColumnChoice = None


class DocumentColumns(PositionColumns):
    """`publisher` is the column that becomes a document's `source`."""

    doc_id: ColumnChoice = None
    title: ColumnChoice = None
    text: ColumnChoice = None
    publisher: ColumnChoice = None


class PlaceColumns(PositionColumns):
    place_id: ColumnChoice = None
    name: ColumnChoice = None


class SiteColumns(PositionColumns):
    organisation: ColumnChoice = None


class JudgementColumns(Section):
    doc_id: ColumnChoice = None
    suits: ColumnChoice = None


class LabelColumns(JudgementColumns):
    place_id: ColumnChoice = None


class PairColumns(JudgementColumns):
    track_id: ColumnChoice = None


class TrackColumns(Section):
    """Unless `features` names some, they are the other numeric columns of a table that has no paths."""

    track_id: ColumnChoice = None
    path: ColumnChoice = None
    title: ColumnChoice = None
    artist: ColumnChoice = None
    tags: ColumnChoice = None
    description: ColumnChoice = None
    features: Annotated[tuple[str, ...], Listed] | None = None
