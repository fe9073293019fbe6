"""The `tuning` table, as one curve for each model and setting."""

import json
from collections import defaultdict
from typing import NamedTuple

import pyarrow.compute as pc

from serendip.report.reading import OVERALL, Row, is_known, rows_of
from serendip.warehouse.base import Warehouse

CURVES = ("precision", "recall", "f_measure")


class Sweep(NamedTuple):
    """`scores` go by value, population and metric, and `peers` by model and metric. All are at `n`."""

    model: str
    setting: str
    n: int
    values: list[str]
    scores: dict[tuple[str, str, str], float]
    chosen: str | None
    chosen_in: dict[str, str]
    peers: dict[tuple[str, str], float]

    @property
    def symbol(self) -> str:
        return "α" if self.setting == "alpha" else self.setting

    @property
    def serves_everyone(self) -> bool:
        return all(
            self.scores.get((value, "all", metric)) == score
            for (value, _, metric), score in self.scores.items()
        )

    def peak(self, population: str) -> str | None:
        """The first value with the highest F-measure."""
        scored = [value for value in self.values if (value, population, "f_measure") in self.scores]
        return max(scored, key=lambda value: self.scores[value, population, "f_measure"], default=None)


def read_sweeps(warehouse: Warehouse) -> list[Sweep]:
    is_winner = pc.field("chosen") & (pc.field("metric") == "f_measure") & (pc.field("population") == "all")
    keep = is_known("score") & (OVERALL | is_winner)
    groups = defaultdict(list)
    for row in rows_of(warehouse, "tuning", keep, {"metric": [*CURVES, "serendipity"]}):
        groups[row["model"], row["setting"]].append(row)
    # A model with several sweeps stands for itself through one. Its defaults, if scored, sort first.
    standing = {model: groups[model, setting] for model, setting in sorted(groups, reverse=True)}
    peers = [row for rows in standing.values() for row in rows if row["chosen"] or not row["setting"]]
    return [_sweep(*key, rows, peers) for key, rows in sorted(groups.items()) if key[1]]


def _sweep(model: str, setting: str, rows: list[Row], peers: list[Row]) -> Sweep:
    n = max(row["n"] for row in rows)
    rows = [row for row in rows if row["n"] == n]
    overall = [row for row in rows if row["region"] is None]
    return Sweep(
        model,
        setting,
        n,
        values=sorted({row["value"] for row in overall}, key=_natural_order),
        scores={(row["value"], row["population"], row["metric"]): row["score"] for row in overall},
        chosen=next((row["value"] for row in overall if row["chosen"]), None),
        chosen_in={row["region"]: row["value"] for row in rows if row["region"] is not None},
        peers={
            (row["model"], row["metric"]): row["score"]
            for row in peers
            if (row["region"], row["n"], row["population"]) == (None, n, "all") and row["model"] != model
        },
    )


def _natural_order(text: str) -> tuple[float, str]:
    value = json.loads(text)
    return (value if isinstance(value, int | float) else float("inf"), text)
