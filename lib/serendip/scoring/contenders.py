"""A model with all that decides its lists: its settings, its α and what it has learned."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from serendip.config import Settings
from serendip.models import Model

if TYPE_CHECKING:
    from serendip.models.region import Region

# The values that `tune` chose, by region and model. None stands for any other region.
Tuned = Mapping[str | None, Mapping[str, Mapping[str, Any]]]


class Contender(NamedTuple):
    model: Model
    alpha: int
    ranker: str | None = None

    @classmethod
    def named(cls, name: str, settings: Settings) -> Contender:
        return cls(settings.build_model(name), settings.alpha)

    def with_values(self, values: Mapping[str, Any]) -> Contender:
        own = {key: value for key, value in values.items() if key != "alpha"}
        model = self.model.model_validate(self.model.model_dump() | own)
        return self._replace(model=model, alpha=values.get("alpha", self.alpha))

    def view_of(self, region: Region) -> Region:
        return region.with_(alpha=self.alpha, ranker=self.ranker)


def tuned_for(tuned: Tuned, region: str, model: str) -> Mapping[str, Any]:
    """The model's values in that region, or else its values over all regions."""
    return (tuned.get(region) or tuned.get(None, {})).get(model, {})
