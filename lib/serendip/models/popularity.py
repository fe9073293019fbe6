"""The baseline that knows nothing about the user."""

from typing import Literal

import numpy as np

from serendip.models.base import Lists, Model
from serendip.models.lists import empty_lists, fill, values_at
from serendip.models.region import Region


class Popularity(Model):
    """The unvisited POIs with the most distinct visitors, or the most check-ins."""

    by: Literal["visitors", "checkins"] = "visitors"

    def rank(self, region: Region, users: np.ndarray, top_n: int) -> Lists:
        scores = region.visitors if self.by == "visitors" else region.checkins
        lists = empty_lists(users, top_n)
        fill(lists, region.visits, users, region.ranked_by(scores))
        return Lists(lists, values_at(lists, scores))
