"""What a stage takes over from earlier runs: tuned values, and the rankers that were learned."""

import json
from collections import defaultdict
from typing import Any

from serendip.errors import WarehouseError
from serendip.scoring.contenders import Tuned
from serendip.stages.job import Job
from serendip.warehouse.base import Warehouse


def tuned_values(warehouse: Warehouse) -> Tuned:
    if not warehouse.state("tuning"):
        raise WarehouseError(
            f"tuned = true, but {warehouse.place('tuning')} is missing. Run `serendip tune` first."
        )
    keys = ["region", "model", "setting", "value"]
    chosen = warehouse.fetch("tuning", keys, {"chosen": [True]}).group_by(keys).aggregate([])
    values: dict[str | None, dict[str, dict[str, Any]]] = defaultdict(dict)
    for row in chosen.sort_by([(key, "ascending") for key in keys]).to_pylist():
        values[row["region"]].setdefault(row["model"], {})[row["setting"]] = json.loads(row["value"])
    overall = values[None]
    return {
        region: {model: overall.get(model, {}) | own.get(model, {}) for model in overall | own}
        for region, own in values.items()
    }


def saved_rankers(job: Job, table: str, *, retrain: bool = True) -> dict[str, str]:
    """Those in `table`, unless all regions are being redone and a new one is wanted."""
    if job.regions is None and retrain:
        return {}
    return {row["model"]: row["ranker"] for row in job.warehouse.records(table)}
