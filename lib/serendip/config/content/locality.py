"""The settings of `sylar geotag` and `sylar suitability`."""

from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from serendip.config.section import Count, Listed, Section
from serendip.wording import suggestion

Kilometres = Annotated[float, Field(ge=0, le=20_000)]
Share = Annotated[float, Field(ge=0, le=1)]


class GeotagSettings(Section):
    """What finds names, and what they are looked up in."""

    model: str = "en_core_web_sm"
    gazetteer: Annotated[tuple[str, ...], Listed] = ()
    demonyms: bool = False
    guess_unknown: bool = True
    important_names: Count = 70


class Thresholds(NamedTuple):
    """One suitability algorithm: the τ of Table 6.3, then four of our own. None turns a step off."""

    small_km: float
    large_km: float | None = None
    granularity_gap: float | None = None
    importance: float = 0.6
    person_fraction: float | None = None
    organisation_fraction: float | None = None
    drop_countries: bool = False
    focus: float | None = None
    min_share: float = 0
    partial_names: bool = False

    @property
    def fractions(self) -> dict[str, float]:
        """The fraction of each kind of entity that is used."""
        both = {"person": self.person_fraction, "organisation": self.organisation_fraction}
        return {kind: fraction for kind, fraction in both.items() if fraction is not None}


_PUBLISHED = Thresholds(5, 40, 6)
_RETUNED = Thresholds(40, 100, 6, drop_countries=True, focus=0.75, min_share=0.5, partial_names=True)
PRESETS = {
    "sdb40": Thresholds(40),
    "sdb2909": Thresholds(2909.8),
    "hb": _PUBLISHED,
    "pb3000": _PUBLISHED._replace(person_fraction=1 / 3000),
    "pb640": _PUBLISHED._replace(person_fraction=1 / 640),
    "ob": _PUBLISHED._replace(organisation_fraction=1 / 4000),
    "hy": _PUBLISHED._replace(person_fraction=1 / 800, organisation_fraction=1 / 3600),
    "static": Thresholds(_RETUNED.small_km),
    "hierarchy": _RETUNED,
    "person": _RETUNED._replace(person_fraction=1),
    "organisation": _RETUNED._replace(organisation_fraction=1),
    "hybrid": _RETUNED._replace(person_fraction=1, organisation_fraction=0.5),
}


def _known_preset(name: str) -> str:
    if name not in PRESETS:
        raise ValueError(f"there is no preset '{name}'. {suggestion(name, PRESETS)}")
    return name


class SuitabilitySettings(Section):
    """A preset, and any thresholds to use in place of its own."""

    preset: Annotated[str, AfterValidator(_known_preset)] = "hybrid"
    small_km: Kilometres | None = None
    large_km: Kilometres | None = None
    granularity_gap: Annotated[float, Field(ge=0, le=10)] | None = None
    importance: Share | None = None
    person_fraction: Share | None = None
    organisation_fraction: Share | None = None
    drop_countries: bool | None = None
    focus: Share | None = None
    min_share: Share | None = None
    partial_names: bool | None = None
    max_associations: Count = 50

    @property
    def thresholds(self) -> Thresholds:
        given = self.model_dump(include=set(Thresholds._fields), exclude_none=True)
        return PRESETS[self.preset]._replace(**given)

    @model_validator(mode="after")
    def _check_radii(self) -> Self:
        if self.large_km is not None and self.large_km < self.thresholds.small_km:
            raise ValueError(
                f"large_km is below small_km, so it would do nothing. Make it at least "
                f"{self.thresholds.small_km:g}, or lower small_km."
            )
        return self
