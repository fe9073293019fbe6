"""Chooses each region's best value of each setting that was tried."""

from typing import NamedTuple

import pandas as pd

from serendip.config.study import TuneSettings
from serendip.evaluation.tallies import metrics_from

_SWEEP = ["model", "setting"]


class Attempt(NamedTuple):
    """A model with one `setting` at one `value`, as JSON. Without a setting, it is there for comparison."""

    model: str
    setting: str = ""
    value: str = "null"


def with_choices(
    tallies: pd.DataFrame, attempts: list[Attempt], wanted: TuneSettings, n: int
) -> pd.DataFrame:
    """The rows of `tuning`, from tallies whose `model` is a position in `attempts`."""
    scores = metrics_from(tallies).rename(columns={"model": "attempt", "value": "score"})
    scores = (
        scores[scores["region"].isna() | (scores["n"] == n)].astype({"region": object}).reset_index(drop=True)
    )
    scores = scores.assign(position=scores["attempt"].astype(int)).join(pd.DataFrame(attempts), on="position")
    judged = "population == @wanted.population and n == @n"
    users = tallies.query(f"metric == 'precision' and {judged}").rename(columns={"model": "attempt"})
    decisive = scores.query(f"metric == @wanted.metric and setting != '' and {judged}")

    overall = decisive[decisive["region"].isna()]
    regional = decisive.merge(users.loc[users["count"] >= wanted.min_users, ["region", "attempt"]])
    # A tie goes to what is best over all regions, and so does a region with too few users to tell.
    regional = regional.assign(overall=regional["position"].map(overall.set_index("position")["score"]))
    own = scores.join(_best(regional, ["region", *_SWEEP], ["score", "overall"]), on=["region", *_SWEEP])
    common = scores.join(_best(overall, _SWEEP, ["score"]), on=_SWEEP)
    return scores.assign(chosen=scores["position"] == own["best"].fillna(common["best"]))


def _best(scores: pd.DataFrame, sweep: list[str], by: list[str]) -> pd.Series:
    """The position of the best attempt of each sweep, or of the first among equals."""
    ranked = scores.sort_values([*by, "position"], ascending=[False] * len(by) + [True])
    return ranked.drop_duplicates(sweep).set_index(sweep)["position"].rename("best")
