"""What a warehouse holds, and how it came to."""

from typing import Any, NamedTuple

from serendip.errors import WarehouseError
from serendip.stages.freshness import Snapshot
from serendip.stages.registry import EVERY_STAGE
from serendip.warehouse.base import Warehouse


class TableStatus(NamedTuple):
    """`condition` is `current`, `stale` or `missing`. `run_id` is None after an edit from outside."""

    table: str
    condition: str
    rows: int | None
    run_id: str | None


class Status(NamedTuple):
    """`runs` are the rows of that table, oldest first. `advice` names the first stage that should run."""

    tables: list[TableStatus]
    runs: list[dict[str, Any]]
    advice: str | None


def status(warehouse: Warehouse) -> Status:
    snapshot, tables, advice = Snapshot(warehouse), [], None
    for stage in EVERY_STAGE.values():
        problem = snapshot.problem(stage)
        for table in stage.writes:
            if state := snapshot.state(table):
                run_id = state.stamp.run_id if state.stamp else None
                tables.append(
                    TableStatus(table, "stale" if problem else "current", warehouse.count(table), run_id)
                )
                if problem and not advice:
                    advice = f"{problem[1]}. Run `serendip {problem[0].name}`"
                    advice += "." if stage.on_request else ", or `serendip run`."
            elif not stage.on_request:
                tables.append(TableStatus(table, "missing", None, None))
    if all(table.rows is None for table in tables):
        raise WarehouseError(
            f"{warehouse.location} holds no tables. Check --warehouse, or run `serendip run`."
        )
    runs = sorted(warehouse.records("runs"), key=lambda row: row["finished_at"])
    return Status(tables, runs, advice)
