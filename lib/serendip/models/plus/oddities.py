"""Likeness to the places that are odd in a user's own history (SyLAR, 5.2.2, the first approach).

A place is odd by one over the square of the number of the user's places in its category or district.
"""

import numpy as np

from serendip.models.plus.survey import Survey

_FLOOR = 0.01


class OddKinds:
    """How like each category is to the categories of a user's odd places."""

    def __init__(self, survey: Survey) -> None:
        self.counts = survey.kinds_visited
        # Word vectors find most categories somewhat alike. The fourth power leaves the close ones.
        self.closeness = np.square(np.square(np.pad(survey.region.similarity.astype(np.float32), (0, 1))))

    def likeness(self, users: np.ndarray) -> np.ndarray:
        """By user and category."""
        oddness = self.counts[users]
        oddness.data = 1 / oddness.data
        return oddness @ self.closeness / (oddness.sum(axis=1)[:, None] + 1e-9) + _FLOOR


def odd_districts(districts: np.ndarray, present: np.ndarray) -> np.ndarray:
    """The oddness of each user's places, from the `districts` of those that are `present` in their row."""
    together = (districts[:, :, None] == districts[:, None]) & present[:, None]
    return np.maximum(together.sum(axis=2), 1) ** -2.0
