"""The whole interface of a model."""

from __future__ import annotations

from abc import abstractmethod
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from pydantic import BaseModel, ConfigDict

if TYPE_CHECKING:
    from numpy import ndarray

    from serendip.models.region import Region

NO_POI = -1


class Lists(NamedTuple):
    """A row for each user and a column for each rank. A short list ends in `NO_POI`."""

    pois: ndarray
    scores: ndarray


class Model(BaseModel):
    """A recommender. Its fields are its settings."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    needs_categories: ClassVar[bool] = False

    @abstractmethod
    def rank(self, region: Region, users: ndarray, top_n: int) -> Lists:
        """The best `top_n` POIs for each of `users`, among those that are `region.allowed` and unvisited."""
