"""The model as the rest of Serendip sees it."""

from collections.abc import Callable, Hashable
from typing import Annotated, ClassVar, TypeVar

import numpy as np
from pydantic import Field

from serendip.models.base import Fact, Lists, Model
from serendip.models.plus.examples import Examples, examples_from, joined
from serendip.models.plus.listing import bars_of, lists_for
from serendip.models.plus.ranker import Ranker
from serendip.models.plus.survey import Survey
from serendip.models.plus.tilts import Leaning
from serendip.models.plus.training import fitted
from serendip.models.region import Region

T = TypeVar("T")


class DiscoveryPlus(Model):
    """The relevant, unexpected and novel POIs that a user is likeliest to visit, tilted by `adventure`."""

    uses: ClassVar[tuple[Fact, ...]] = ("categories", "coordinates", "times")
    sweeps: ClassVar[dict[str, tuple[float, ...]]] = {"adventure": (0, 0.25, 0.5, 0.75, 1)}

    adventure: Annotated[float, Field(ge=0, le=1)] = 0.5
    compactness: Annotated[float, Field(ge=0, le=1)] = 0.5
    gives_way: bool = True
    seed: Annotated[int, Field(ge=0)] = 0
    training_rows: Annotated[int, Field(ge=0, le=2_000_000)] = 400_000

    def examples(self, region: Region, budget: int) -> Examples:
        """At most `budget` training rows, from splits inside the region's check-ins."""
        return examples_from(region, budget, self.seed)

    def train(self, examples: list[Examples]) -> bytes:
        """The ranker as JSON, for `Region.ranker`. The order of `examples` does not matter."""
        ordered = sorted(examples, key=lambda part: [array.tobytes() for array in part])
        return fitted(joined(ordered), self.seed).to_json()

    def rank(self, region: Region, users: np.ndarray, top_n: int) -> Lists:
        saved = region.ranker or _once(
            region,
            (Ranker, self.seed, self.training_rows),
            lambda: self.train([self.examples(region, self.training_rows)]),
        )
        ranker, survey = Ranker.from_json(saved), _once(region, Survey, lambda: Survey(region))
        bars = _once(region, (saved, top_n), lambda: bars_of(survey, ranker, top_n))
        leaning = Leaning(self.adventure, self.compactness, self.gives_way)
        return lists_for(survey, ranker, bars, leaning, users, top_n)


def _once(region: Region, key: Hashable, work: Callable[[], T]) -> T:
    if key not in region.memo:
        region.memo[key] = work()
    return region.memo[key]
