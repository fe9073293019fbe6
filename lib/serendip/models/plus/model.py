"""The model as the rest of Serendip sees it."""

from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from serendip.models.base import NO_POI, Fact, Learner, Lists
from serendip.models.lists import empty_lists
from serendip.models.plus.examples import Examples, examples_from, joined
from serendip.models.plus.listing import Lister
from serendip.models.plus.ranker import Ranker
from serendip.models.plus.reasons import as_phrases
from serendip.models.plus.survey import Survey
from serendip.models.plus.tilts import Leaning
from serendip.models.plus.training import fitted
from serendip.models.region import Region


class DiscoveryPlus(Learner):
    """The relevant, unexpected and novel POIs that a user is likeliest to visit, tilted by `adventure`."""

    uses: ClassVar[tuple[Fact, ...]] = ("categories", "coordinates", "times", "tastes")
    sweeps: ClassVar[dict[str, tuple[float, ...]]] = {"adventure": (0, 0.125, 0.25, 0.375, 0.5, 0.75, 1)}

    adventure: Annotated[float, Field(ge=0, le=1)] = 0.5
    compactness: Annotated[float, Field(ge=0, le=1)] = 0.5
    receptiveness: Annotated[float, Field(ge=0, le=1)] = 0.0
    gives_way: bool = True
    seed: Annotated[int, Field(ge=0)] = 0
    training_rows: Annotated[int, Field(ge=0, le=2_000_000)] = 600_000

    def examples(self, region: Region, budget: int) -> Examples:
        """At most `budget` training rows, from splits inside the region's check-ins."""
        return examples_from(region, budget, self.seed)

    def train(self, examples: list[Examples]) -> str:
        """The ranker as JSON, for `Region.ranker`. The order of `examples` does not matter."""
        ordered = sorted(examples, key=lambda part: [array.tobytes() for array in part])
        return fitted(joined(ordered), self.seed).to_json()

    def rank(self, region: Region, users: np.ndarray, top_n: int) -> Lists:
        if not region.allowed.any():
            nothing = empty_lists(users, top_n)
            return Lists(nothing, np.full(nothing.shape, np.nan), nothing != NO_POI, as_phrases(nothing))
        key = (Lister, top_n, region.ranker or (self.seed, self.training_rows))
        if key not in region.memo:
            ranker = region.ranker or self.train([self.examples(region, self.training_rows)])
            region.memo[key] = Lister(Survey(region), Ranker.from_json(ranker), top_n)
        leaning = Leaning(
            self.adventure, self.receptiveness, self.compactness, self.gives_way and region.fallback
        )
        return region.memo[key].lists(users, leaning)
