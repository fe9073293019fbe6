"""The settings of a study: what is evaluated, tuned and reported."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from serendip.config.input import FilterSettings
from serendip.config.section import Count, Listed, Section
from serendip.models import MODELS, model_class
from serendip.wording import suggestion


def known_model(name: str) -> str:
    if name not in MODELS:
        raise ValueError(f"there is no model '{name}'. {suggestion(name, MODELS)}")
    return name


def _last_instant(moment: object) -> datetime | None:
    try:
        return FilterSettings.model_validate({"end": moment}).last_instant
    except ValidationError:
        raise ValueError("write a day or an instant, such as 2024-05-01 or 2024-05-01T02:00:00Z.") from None


ModelName = Annotated[str, AfterValidator(known_model)]
ListLength = Annotated[Count, Field(le=1000)]
LastInstant = Annotated[datetime, BeforeValidator(_last_instant)]


class EvaluateSettings(Section):
    """What to compare, on which split, and at which list lengths."""

    models: Annotated[tuple[ModelName, ...], Listed, Field(min_length=1)] | None = None
    lists: str | None = None
    cutoffs: Annotated[tuple[ListLength, ...], Listed, Field(min_length=1)] = (5, 10, 15, 20)
    split: Literal["per_user", "global", "leave_last_out"] = "per_user"
    cut: LastInstant | None = None

    @model_validator(mode="after")
    def _check_cut(self) -> Self:
        if self.cut and self.split != "global":
            raise ValueError("evaluate.cut is the moment of a global split. Set evaluate.split = 'global'.")
        return self


class TuneSettings(Section):
    """The values to try, and how to choose. A table such as `[tune.als]` lists values for a model's own."""

    model_config = ConfigDict(extra="allow")

    alpha: Annotated[tuple[Count, ...], Listed] | None = None
    metric: Literal["f_measure", "precision", "recall", "ndcg", "map", "mrr", "hit_rate", "serendipity"] = (
        "f_measure"
    )
    population: Literal["all", "served"] = "all"
    min_users: Count = 50

    def sweeps(self, name: str) -> dict[str, list[Any]]:
        """The values of each setting that is tried for the model `name`."""
        usual = model_class(name).sweeps
        alphas = {"alpha": self.alpha} if "alpha" in usual and self.alpha is not None else {}
        chosen = usual | alphas | (self.model_extra or {}).get(name, {})
        listed = {key: given if isinstance(given, list | tuple) else [given] for key, given in chosen.items()}
        return {key: list(dict.fromkeys(values)) for key, values in listed.items() if values}

    @model_validator(mode="after")
    def _check_values(self) -> Self:
        for name, table in (self.model_extra or {}).items():
            for key, values in self.sweeps(known_model(name)).items():
                for value in values if key in table else ():
                    model_class(name).model_validate({key: value})
        return self


class ReportSettings(Section):
    """Where the report goes, and whose history it shows."""

    output: str | None = None
    sample_user: bool = False
