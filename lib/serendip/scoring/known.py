"""All that models may learn from, and how much of it travels to the executors."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from pyspark.sql import functions as F

from serendip.errors import MissingDataError
from serendip.graph.similarity import CategorySimilarity
from serendip.models import Model
from serendip.models.base import Fact
from serendip.scoring.tastes import tastes_elsewhere
from serendip.shipping.planning import Plan
from serendip.warehouse.pieces import Pieces
from serendip.warehouse.shelf import Shelf
from serendip.warehouse.tables import TABLES

_REMEDIES = {
    "categories": "the POIs' categories, and there are none. Ingest check-ins with a category column or "
    "with --pois, or set model = 'discovery_v1'.",
    "coordinates": "the POIs' coordinates, and there are none. Ingest check-ins with latitude and longitude "
    "or with --pois, or choose another model.",
    "times": "the check-ins' times, and there are none. Ingest check-ins with a time column, or choose "
    "another model.",
}


class Everywhere(NamedTuple):
    """The rows of all regions, where only some are redone."""

    counts: Pieces
    pois: Pieces
    checkins: Pieces

    @classmethod
    def on(cls, shelf: Shelf, counts: str) -> "Everywhere | None":
        """`counts` names a table that starts with columns like those of `incidence`."""
        if shelf.regions is None:
            return None
        pairs, pois, checkins = (shelf.pieces(name, whole=True) for name in (counts, "pois", "checkins"))
        return cls(pairs.select(*TABLES[counts].columns[:4]), pois, checkins)


@dataclass(frozen=True)
class Known:
    """`counts` is like `incidence`, but may hold zeros. Of `checkins`, so many of a pair's earliest count."""

    counts: Pieces
    pois: Pieces
    checkins: Pieces | None
    similarity: CategorySimilarity
    plan: Plan
    everywhere: Everywhere | None = None
    _found: dict[Fact, bool] = field(default_factory=dict, init=False)

    def lacking(self, model: Model) -> list[Fact]:
        return [fact for fact in model.needs if not self._has(fact)]

    def check(self, name: str, model: Model) -> None:
        if lacking := self.lacking(model):
            raise MissingDataError(f"{name} needs {_REMEDIES[lacking[0]]}")

    def tables(self, models: Iterable[Model], *, tastes: bool = True) -> dict[str, Pieces]:
        """What `models` ask for, under the names that `training_region` looks for."""
        facts = {fact for model in models for fact in (*model.needs, *model.uses)}
        position = ("latitude", "longitude") if "coordinates" in facts else ()
        tables = {"counts": self.counts, "pois": self.pois.select("region", "poi_id", "category", *position)}
        if "times" in facts and self.checkins:
            columns = ("region", "user_id", "poi_id", "timestamp", "utc_offset_minutes")
            tables["checkins"] = self.checkins.select(*columns)
        has_elsewhere = self.everywhere or len(self.plan.blocks) > 1
        if tastes and "tastes" in facts and has_elsewhere and self._has("categories"):
            whole = self.everywhere or self
            elsewhere = tastes_elsewhere(whole.counts.frame, whole.pois.frame, list(self.plan.blocks))
            tables["tastes"] = Pieces.of(elsewhere)
        return tables

    def _has(self, fact: Fact) -> bool:
        """Anywhere, so that a model is not left out of some regions alone."""
        if fact in ("categories", "tastes"):
            return bool(self.similarity.rows)
        if fact not in self._found:
            whole = self.everywhere or self
            rows, column = (whole.checkins, "timestamp") if fact == "times" else (whole.pois, "latitude")
            self._found[fact] = rows is not None and not rows.frame.where(F.col(column).isNotNull()).isEmpty()
        return self._found[fact]
