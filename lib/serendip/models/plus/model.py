"""The model as the rest of Serendip sees it."""

from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from serendip.models.base import Fact, Lists, Model
from serendip.models.plus.examples import Examples, examples_from, joined
from serendip.models.plus.listing import lists_for
from serendip.models.plus.ranker import Ranker
from serendip.models.plus.survey import Survey
from serendip.models.plus.training import fitted
from serendip.models.region import Region


class DiscoveryPlus(Model):
    """The relevant, unexpected and novel POIs that a user is likeliest to visit, tilted by `adventure`."""

    uses: ClassVar[tuple[Fact, ...]] = ("categories", "coordinates", "times")
    sweeps: ClassVar[dict[str, tuple[float, ...]]] = {"adventure": (0, 0.25, 0.5, 0.75, 1)}

    adventure: Annotated[float, Field(ge=0, le=1)] = 0.5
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
        ranker = Ranker.from_json(region.ranker or self._own_ranker(region))
        if Survey not in region.memo:
            region.memo[Survey] = Survey(region)
        return lists_for(region.memo[Survey], ranker, users, top_n, self.adventure)

    def _own_ranker(self, region: Region) -> bytes:
        key = (Ranker, self.seed, self.training_rows)
        if key not in region.memo:
            region.memo[key] = self.train([self.examples(region, self.training_rows)])
        return region.memo[key]
