"""All that models may learn from, and how much of it travels to the executors."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from serendip.errors import MissingDataError
from serendip.graph.similarity import CategorySimilarity
from serendip.models import Model
from serendip.models.base import Fact
from serendip.scoring.tastes import tastes_elsewhere
from serendip.shipping.planning import Plan
from serendip.warehouse.pieces import Pieces

_REMEDIES = {
    "categories": "the POIs' categories, and there are none. Ingest check-ins with a category column or "
    "with --pois, or set model = 'discovery_v1'.",
    "coordinates": "the POIs' coordinates, and there are none. Ingest check-ins with latitude and longitude "
    "or with --pois, or choose another model.",
    "times": "the check-ins' times, and there are none. Ingest check-ins with a time column, or choose "
    "another model.",
}


@dataclass(frozen=True)
class Known:
    """`counts` is like `incidence`, but may hold zeros. Of `checkins`, so many of a pair's earliest count.

    Where only some regions are redone, `everywhere` has the counts, POIs and check-ins of all.
    """

    counts: Pieces
    pois: Pieces
    checkins: Pieces | None
    similarity: CategorySimilarity
    plan: Plan
    everywhere: tuple[DataFrame, DataFrame, DataFrame] | None = None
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
            counts, pois, *_ = self.everywhere or (self.counts.frame, self.pois.frame)
            tables["tastes"] = Pieces.of(tastes_elsewhere(counts, pois, list(self.plan.blocks)))
        return tables

    def _has(self, fact: Fact) -> bool:
        """Anywhere, so that a model is not left out of some regions alone."""
        if fact in ("categories", "tastes"):
            return bool(self.similarity.rows)
        if fact not in self._found:
            _, pois, checkins = self.everywhere or (
                None,
                self.pois.frame,
                None if self.checkins is None else self.checkins.frame,
            )
            rows, column = (checkins, "timestamp") if fact == "times" else (pois, "latitude")
            self._found[fact] = rows is not None and not rows.where(F.col(column).isNotNull()).isEmpty()
        return self._found[fact]
