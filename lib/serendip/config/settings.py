"""Every setting, with its default and its limits."""

import re
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from serendip.config.input import ColumnSettings, FilterSettings, InputSettings
from serendip.config.section import Count, Listed, Section
from serendip.models import MODELS, Model, model_class
from serendip.wording import suggestion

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


def _known_model(name: str) -> str:
    if name not in MODELS:
        raise ValueError(f"there is no model '{name}'. {suggestion(name, MODELS)}")
    return name


def _unmistakable(names: object) -> object:
    """Read as one category, `Home,Office` would match nothing and so guard nothing."""
    if isinstance(names, str) and re.search(r"[,;\[]", names):
        raise ValueError('write it as a TOML list with quotes, such as \'["Home (private)", "Office"]\'.')
    return names


def _last_instant(moment: object) -> datetime | None:
    try:
        return FilterSettings.model_validate({"end": moment}).last_instant
    except ValidationError:
        raise ValueError("write a day or an instant, such as 2024-05-01 or 2024-05-01T02:00:00Z.") from None


ModelName = Annotated[str, AfterValidator(_known_model)]
ListLength = Annotated[Count, Field(le=1000)]


class PrivacySettings(Section):
    """The places that no list, co-visit or explanation may show."""

    min_visitors: Count = 3
    exclude_categories: Annotated[tuple[str, ...], Listed, BeforeValidator(_unmistakable)] = RESIDENCES


class SimilaritySettings(Section):
    """Where the similarity of two categories comes from."""

    model: str | None = None
    table: str | None = None


class EvaluateSettings(Section):
    """What to compare, and at which list lengths."""

    models: Annotated[tuple[ModelName, ...], Listed, Field(min_length=1)] | None = None
    cutoffs: Annotated[tuple[ListLength, ...], Listed, Field(min_length=1)] = (5, 10, 15, 20)


class ReportSettings(Section):
    """Where the report goes, and whose history it shows."""

    output: str | None = None
    sample_user: bool = False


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

    model: ModelName = "discovery_v2"
    engine: Literal["kernel", "joins"] = "kernel"
    top_n: ListLength = 20
    alpha: Count = 3
    fallback: bool = True
    as_of: Annotated[datetime, BeforeValidator(_last_instant)] | None = None
    input: InputSettings = InputSettings()
    columns: ColumnSettings = ColumnSettings()
    filter: FilterSettings = FilterSettings()
    privacy: PrivacySettings = PrivacySettings()
    similarity: SimilaritySettings = SimilaritySettings()
    evaluate: EvaluateSettings = EvaluateSettings()
    report: ReportSettings = ReportSettings()
    scoring: ScoringSettings = ScoringSettings()
    check: CheckSettings = CheckSettings()
    spark: SparkSettings = SparkSettings()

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
            self.build_model(_known_model(name))
        if self.engine == "joins" and self.fallback:
            raise ValueError("engine = 'joins' cannot fill short lists. Set fallback = false as well.")
        if self.engine == "joins" and self.model not in JOINED_MODELS:
            raise ValueError(
                f"engine = 'joins' runs only {' and '.join(JOINED_MODELS)}. "
                f"Set engine = 'kernel' for {self.model}."
            )
        return self
