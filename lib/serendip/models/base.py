"""The whole interface of a model."""

from __future__ import annotations

from abc import abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

if TYPE_CHECKING:
    from numpy import ndarray
    from pyarrow import DictionaryArray

    from serendip.models.region import Region

NO_POI = -1

Fact = Literal["categories", "coordinates", "times", "tastes"]


class Lists(NamedTuple):
    """A row for each user and a column for each rank. A short list ends in `NO_POI`.

    `by_taste` marks the POIs that were chosen from visits to other regions. `reasons` has an entry for each
    cell of `pois`, row by row.
    """

    pois: ndarray
    scores: ndarray
    by_taste: ndarray | None = None
    reasons: DictionaryArray | None = None


class Model(BaseModel):
    """A recommender. Its fields are its settings.

    It cannot run without the facts that it `needs`, and is given those that it `uses` where the data has
    them. One that `trains` on a region gets all of the region's users in one task, so that it trains once.
    `sweeps` has the values that `tune` tries unless it is told others.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    needs: ClassVar[tuple[Fact, ...]] = ()
    uses: ClassVar[tuple[Fact, ...]] = ()
    trains: ClassVar[bool] = False
    sweeps: ClassVar[dict[str, tuple[float, ...]]] = {}

    @abstractmethod
    def rank(self, region: Region, users: ndarray, top_n: int) -> Lists:
        """The best `top_n` POIs for each of `users`, among those that are `region.allowed` and unvisited."""


class Learner(Model):
    """A model that learns one ranker from a sample of the regions, and finds it in `Region.ranker`."""

    training_rows: int

    @abstractmethod
    def examples(self, region: Region, budget: int) -> Any:
        """At most `budget` training rows."""

    @abstractmethod
    def train(self, examples: list[Any]) -> str:
        """The ranker, as text that names no user."""
