"""SyLAR's settings for reading content, analysing audio and matching music to texts."""

from typing import Annotated, Literal

from pydantic import Field

from serendip.config.input import ColumnChoice
from serendip.config.section import Count, Listed, Section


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


class ContentColumns(Section):
    """Each input's name, or position from 1, for a column that is not recognised; "" leaves it unread."""

    documents: DocumentColumns = DocumentColumns()
    places: PlaceColumns = PlaceColumns()
    sites: SiteColumns = SiteColumns()
    labels: LabelColumns = LabelColumns()
    tracks: TrackColumns = TrackColumns()
    pairs: PairColumns = PairColumns()


class AudioSettings(Section):
    """How much of each file is analysed."""

    max_seconds: Annotated[float, Field(ge=2, allow_inf_nan=False)] | None = None


class SynthesisSettings(Section):
    """How the music for a text is learned and chosen."""

    model: Literal["neural", "content"] = "neural"
    top_n: Annotated[Count, Field(le=1000)] = 10
    threshold: Annotated[float, Field(gt=0, le=1)] = 0.4
    min_tag_similarity: Annotated[float, Field(ge=0, lt=1)] = 0.01
    topics: Annotated[Count, Field(ge=2, le=500)] = 10
    neighbours: Count = 100
    hidden_units: Annotated[Count, Field(le=1000)] = 16
    weight_decay: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 0.45
    areas: Annotated[Count, Field(le=10_000)] = 100
    folds: Annotated[Count, Field(le=100)] = 10
    sample_texts: Count = 10_000
    sample_pairs: Count = 100_000
    seed: Annotated[int, Field(ge=0, lt=2**31, strict=True)] = 0
