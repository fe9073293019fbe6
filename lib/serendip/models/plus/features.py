"""What the ranker knows about a user and a candidate."""

from collections.abc import Callable
from functools import partial
from itertools import chain

import numpy as np

from serendip.models.base import NO_POI
from serendip.models.plus.affinities import Affinities
from serendip.models.plus.anchors import nearness_features
from serendip.models.plus.candidates import Candidates
from serendip.models.plus.circles import circles_of
from serendip.models.plus.facts import Facts, place_facts, user_facts
from serendip.models.plus.oddities import OddKinds
from serendip.models.plus.sequels import sequels
from serendip.models.plus.survey import Survey
from serendip.models.plus.tastes import lifts, lifts_elsewhere
from serendip.models.plus.walk import SIGNALS

# The features behind each reason that a list can give.
EVIDENCE = {
    "people": ("alike", "neighbours", "most_alike", "company", "npmi"),
    "circle": ("kind_circle",),
    "locals": ("district_circle",),
    "sequel": ("alongside", "after_latest"),
    "nearness": ("near_walk", "near_door", "near_ride", "near_inside", "near_once", "near_rare"),
    "haunts": ("near_base", "near_routine", "near_lasting"),
    "latest": ("near_recent", "near_recent_ride", "near_last", "near_today"),
    "kind": ("kind",),
    "affinity": ("affinity",),
    "odd_kind": ("odd_kind",),
    "odd_district": ("near_odd",),
    "taste": ("taste",),
    "fame": (
        "visitors",
        "light_visitors",
        "visitors_places",
        "found_first",
        "found_late",
        "veterans",
        "comebacks",
        "recent_visitors",
        "latest_visitors",
    ),
    "trend": (
        "mean_arrival",
        "new_arrivals",
        "newest_arrivals",
        "first_arrival",
        "last_arrival",
        "arrival_spread",
    ),
    "loyalty": ("returns",),
    "draw": ("draw",),
    "crowd": ("block_crowd", "door_crowd", "district_crowd", "located"),
    "appeal": ("kind_found_late", "kind_share", "kind_returns", "kind_visitors"),
}
_OF_USER = ("user_places", "user_curiosity", "user_mainstream", "user_range", "user_days", "user_idle")
FEATURES = (*chain(*EVIDENCE.values()), *_OF_USER, "still_active")

# Added to each of the walk's signals before its logarithm is taken.
_FLOORS = {"neighbours": 0.5, "alike": 0.02, "most_alike": 0.001, "company": 0.001}


class Features:
    """Describes candidates in one region."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.place_rows, self.place_table = _tabled(place_facts(survey))
        self.user_rows, self.user_table = _tabled(user_facts(survey))
        self.by_kind: dict[str, Callable[[np.ndarray], np.ndarray]] = {
            "kind": lambda users: lifts(survey, survey.kinds_visited[users].toarray()),
            "taste": partial(lifts_elsewhere, survey),
        }
        if survey.kinds_visited.nnz:
            self.by_kind["affinity"] = Affinities(survey.kinds_visited).lifts
            self.by_kind["odd_kind"] = OddKinds(survey).likeness
        self.located = survey.located.any()
        self.scratch = np.zeros(survey.poi_count + 1, np.int32)
        habits = {"kind_circle": survey.kinds_visited, "district_circle": survey.districts_visited}
        self.circles = {
            name: circles_of(counts, survey.region) for name, counts in habits.items() if counts.nnz
        }

    def of(self, found: Candidates) -> np.ndarray:
        """By user, feature and candidate. A candidate's are relative to the mean of that user's candidates.

        That makes regions of any size comparable. A feature that the region lacks the data for is 0.
        """
        paired = {name: circles.likeness(found.users, found.pois) for name, circles in self.circles.items()}
        paired |= self._of_walk(found) | self._of_sequels(found) | self._of_categories(found)
        if self.located:
            paired |= nearness_features(self.survey, found.users, found.pois)
        features = np.zeros((len(found.users), len(FEATURES), found.pois.shape[1]), np.float32)
        for name, values in paired.items():
            features[:, FEATURES.index(name)] = values
        features[:, self.place_rows] = self.place_table.take(found.pois, axis=0).transpose(0, 2, 1)
        features = relative(features, found.pois)
        features[:, self.user_rows] = self.user_table[found.users, :, None]
        return features

    def _of_walk(self, found: Candidates) -> Facts:
        features = {
            name: np.log(found.signals[:, index] + _FLOORS[name])
            for index, name in enumerate(SIGNALS)
            if self.survey.trails.timed or name != "company"
        }
        return features | {"npmi": np.log(np.fmax(found.npmi, -1) + 1.01)}

    def _of_sequels(self, found: Candidates) -> Facts:
        if not self.survey.trails.timed:
            return {}
        sums = sequels(self.survey.trails, self.scratch, found.users, found.pois)
        return {"alongside": np.log(sums[:, 0] + 0.03), "after_latest": np.log(sums[:, 1] + 0.005)}

    def _of_categories(self, found: Candidates) -> Facts:
        kinds = self.survey.kinds[found.pois]
        return {
            name: np.log(np.take_along_axis(of(found.users), kinds, 1)) for name, of in self.by_kind.items()
        }


def relative(values: np.ndarray, pois: np.ndarray) -> np.ndarray:
    """Takes from `values`, by user, feature and candidate, their means over each user's candidates."""
    present = pois != NO_POI
    shares = (present / np.maximum(present.sum(axis=1, keepdims=True), 1)).astype(values.dtype)
    return np.subtract(values, values @ shares[:, :, None], out=values)


def _tabled(facts: Facts) -> tuple[list[int], np.ndarray]:
    """The facts' positions among the features, and a table with a column for each."""
    return [FEATURES.index(name) for name in facts], np.stack(list(facts.values()), axis=1, dtype=np.float32)
