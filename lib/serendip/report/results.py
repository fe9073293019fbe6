"""The evaluation's figures, arranged for look-up."""

from dataclasses import dataclass
from typing import NamedTuple

import pyarrow.compute as pc

from serendip.config import Settings
from serendip.report.measures import MEASURES
from serendip.report.reading import OVERALL, Row, is_known, rows_of
from serendip.warehouse.base import Warehouse

BASELINE = "popularity"
LEVEL = 0.05
REGIONAL_METRICS = ("f_measure", "serendipity", "coverage", "user_coverage")


class Comparison(NamedTuple):
    """One model against another, on the same users."""

    users: int
    value_a: float
    value_b: float
    difference: float
    low: float
    high: float
    p_adjusted: float

    @property
    def sign(self) -> int:
        """1 if the first model's value is higher, −1 if lower, 0 if the test cannot tell."""
        return (self.difference > 0) - (self.difference < 0) if self.p_adjusted < LEVEL else 0

    def reversed(self) -> "Comparison":
        return Comparison(
            self.users, self.value_b, self.value_a, -self.difference, -self.high, -self.low, self.p_adjusted
        )


@dataclass(frozen=True)
class Results:
    """`chosen` makes the published lists. It is among `models` only if it was evaluated."""

    chosen: str
    values: dict[tuple[str, int, str, str], float]
    regional: dict[tuple[str, str, str], float]
    intervals: dict[tuple[str, str, str], Row]
    comparisons: dict[tuple[str, str, str, str], Row]
    cutoffs: list[int]

    @property
    def n(self) -> int:
        return max(self.cutoffs, default=0)

    @property
    def models(self) -> list[str]:
        """From the most accurate to the least."""
        names = {model for model, *_ in self.values}
        return sorted(names, key=lambda model: (-(self.value(model, "f_measure") or 0), model))

    @property
    def rivals(self) -> list[str]:
        return [model for model in self.models if model != self.chosen]

    @property
    def serves_everyone(self) -> bool:
        """Whether the served users score as all users do, so that showing them would add nothing."""
        return all(
            self.values.get((model, n, "all", metric)) == value
            for (model, n, population, metric), value in self.values.items()
            if population == "served"
        )

    def value(self, model: str, metric: str, population: str = "all") -> float | None:
        return self.values.get((model, self.n, population, metric))

    def compare(self, model: str, other: str, metric: str, population: str = "all") -> Comparison | None:
        if row := self.comparisons.get((model, other, population, metric)):
            return Comparison(*(row[field] for field in Comparison._fields))
        if row := self.comparisons.get((other, model, population, metric)):
            return Comparison(*(row[field] for field in Comparison._fields)).reversed()
        return None


def read_results(warehouse: Warehouse, settings: Settings) -> Results:
    overall = rows_of(warehouse, "metrics", OVERALL & is_known("value"))
    cutoffs = sorted({row["n"] for row in overall})
    at_n = pc.field("n") == max(cutoffs, default=0)
    shown = {"metric": list(MEASURES)}
    regional = {"population": ["all"], "metric": list(REGIONAL_METRICS)}
    bounded = at_n & is_known("low") & is_known("high")
    return Results(
        chosen=_chosen(warehouse, settings),
        values={(row["model"], row["n"], row["population"], row["metric"]): row["value"] for row in overall},
        regional={
            (row["region"], row["model"], row["metric"]): row["value"]
            for row in rows_of(warehouse, "metrics", ~OVERALL & at_n & is_known("value"), regional)
        },
        intervals={
            (row["model"], row["population"], row["metric"]): row
            for row in rows_of(warehouse, "intervals", bounded, shown)
        },
        comparisons={
            (row["model_a"], row["model_b"], row["population"], row["metric"]): row
            for row in rows_of(warehouse, "comparisons", bounded & is_known("p_adjusted"), shown)
        },
        cutoffs=cutoffs,
    )


def _chosen(warehouse: Warehouse, settings: Settings) -> str:
    if not (state := warehouse.state("recommendations")):
        return settings.model
    # Lists that were edited have no stamp, but their rows name the model too.
    pieces = filter(len, warehouse.scan("recommendations", ["model"]))
    return state.settings.get("model") or next((piece[0][0].as_py() for piece in pieces), settings.model)
