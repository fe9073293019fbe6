"""Every setting, with its default and its limits."""

import re
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from serendip.config.content.anomaly import AnomalySettings
from serendip.config.content.feed import FeedSettings
from serendip.config.content.identity import IdentitySettings, StorySettings
from serendip.config.content.inputs import ContentColumns, ContentSettings
from serendip.config.content.listening import HistorySettings, PlaylistSettings
from serendip.config.content.locality import GeotagSettings, SuitabilitySettings
from serendip.config.content.music import AudioSettings, SynthesisSettings
from serendip.config.content.ratings import RatingSettings, ReceptivenessSettings
from serendip.config.input import ColumnSettings, FilterSettings, InputSettings
from serendip.config.section import Count, Listed, Section
from serendip.config.study import (
    EvaluateSettings,
    LastInstant,
    ListLength,
    ModelName,
    ReportSettings,
    TuneSettings,
    known_model,
)
from serendip.models import Model, model_class

JOINED_MODELS = ("discovery_v1", "discovery_v2")
RESIDENCES = (
    "Apartment or Condo",
    "Assisted Living",
    "College Residence Hall",
    "Fraternity House",
    "Home",
    "Home (private)",
    "Housing Development",
    "Private Home",
    "Residence",
    "Residential Building",
    "Residential Building (Apartment / Condo)",
    "Sorority House",
    "Trailer Park",
)


def _unmistakable(names: object) -> object:
    """Read as one category, `Home,Office` would match nothing and so guard nothing."""
    if isinstance(names, str) and re.search(r"[,;\[]", names):
        raise ValueError('write it as a TOML list with quotes, such as \'["Home (private)", "Office"]\'.')
    return names


class PrivacySettings(Section):
    """The places that no list, co-visit or explanation may show."""

    min_visitors: Count = 3
    exclude_categories: Annotated[tuple[str, ...], Listed, BeforeValidator(_unmistakable)] = RESIDENCES


class SimilaritySettings(Section):
    """Where the similarity of two categories comes from."""

    model: str | None = None
    table: str | None = None


class ScoringSettings(Section):
    """How regions are cut into tasks. None of these changes a result."""

    block_pairs: Count = 1_000_000
    max_blocks: Count = 8
    max_region_pairs: Count = 25_000_000


class CheckSettings(Section):
    """What new lists must meet to replace the published ones."""

    min_served_share: Annotated[float, Field(ge=0, le=1)] = 0.5


class SparkSettings(Section):
    """The local session that Serendip starts where there is none."""

    cores: Count | None = None
    memory: Annotated[str, Field(pattern=r"^\d+[mMgG]$")] | None = None
    jars: Annotated[tuple[str, ...], Listed] = ()
    conf: dict[str, str | bool | int | float] = Field(default_factory=dict)


class Settings(Section):
    """All settings. A table named after a model, such as `[popularity]`, holds that model's own."""

    model_config = ConfigDict(extra="allow")

    model: ModelName = "discovery_plus"
    engine: Literal["kernel", "joins"] = "kernel"
    top_n: ListLength = 20
    alpha: Count = 3
    fallback: bool = True
    tuned: bool = False
    retrain: bool = True
    as_of: LastInstant | None = None
    input: InputSettings = InputSettings()
    columns: ColumnSettings = ColumnSettings()
    filter: FilterSettings = FilterSettings()
    privacy: PrivacySettings = PrivacySettings()
    similarity: SimilaritySettings = SimilaritySettings()
    evaluate: EvaluateSettings = EvaluateSettings()
    tune: TuneSettings = TuneSettings()
    report: ReportSettings = ReportSettings()
    scoring: ScoringSettings = ScoringSettings()
    check: CheckSettings = CheckSettings()
    spark: SparkSettings = SparkSettings()
    content: ContentSettings = ContentSettings()
    content_columns: ContentColumns = ContentColumns()
    geotag: GeotagSettings = GeotagSettings()
    suitability: SuitabilitySettings = SuitabilitySettings()
    audio: AudioSettings = AudioSettings()
    synthesis: SynthesisSettings = SynthesisSettings()
    identity: IdentitySettings = IdentitySettings()
    stories: StorySettings = StorySettings()
    history: HistorySettings = HistorySettings()
    ratings: RatingSettings = RatingSettings()
    receptiveness: ReceptivenessSettings = ReceptivenessSettings()
    anomaly: AnomalySettings = AnomalySettings()
    feed: FeedSettings = FeedSettings()
    playlists: PlaylistSettings = PlaylistSettings()

    @property
    def evaluated_models(self) -> tuple[str, ...]:
        names = self.evaluate.models or ("popularity", "discovery_v1", "discovery_v2", self.model)
        return tuple(dict.fromkeys(names))

    def build_model(self, name: str) -> Model:
        """The model `name`, with the settings given for it."""
        return model_class(name).model_validate((self.model_extra or {}).get(name, {}))

    @model_validator(mode="after")
    def _check_combinations(self) -> Self:
        for name in self.model_extra or {}:
            self.build_model(known_model(name))
        if self.engine == "joins" and self.fallback:
            raise ValueError("engine = 'joins' cannot fill short lists. Set fallback = false as well.")
        if self.engine == "joins" and self.tuned:
            raise ValueError("engine = 'joins' has one alpha for all regions. Set tuned = false as well.")
        if self.engine == "joins" and self.model not in JOINED_MODELS:
            raise ValueError(
                f"engine = 'joins' runs only {' and '.join(JOINED_MODELS)}. "
                f"Set engine = 'kernel' for {self.model}."
            )
        return self
