"""Puts the tables back as an earlier run left them."""

from datetime import datetime

from serendip.errors import WarehouseError
from serendip.stages.registry import EVERY_STAGE
from serendip.stages.runner import Run
from serendip.warehouse.base import Warehouse
from serendip.warehouse.state import TableState
from serendip.wording import suggestion

Histories = dict[str, list[TableState]]


def rollback(run: Run, to: str) -> None:
    """Goes back to the end of the run `to`, the lists first.

    The old rows are written anew, so a rollback is a run like any other and can be undone by another.
    """
    warehouse = run.warehouse
    with run.opened(exclusive=True):
        started = run.begin("rollback")
        tables = ["recommendations", *(table for stage in EVERY_STAGE.values() for table in stage.writes)]
        histories = {table: warehouse.history(table) for table in dict.fromkeys(tables)}
        moment = _end_of(to, histories)
        _refuse_past_forget(warehouse, to, moment)
        wanted = {
            table: then
            for table, history in histories.items()
            if (then := next((state for state in history if state.time <= moment), None))
            and then != history[0]
        }
        for table, then in wanted.items():
            if not warehouse.has_files(table, then.version):
                raise WarehouseError(
                    f"Cannot go back to run {to}: version {then.version} of {warehouse.place(table)} "
                    "has been vacuumed. Choose a later run."
                )
        written = {
            table: warehouse.write(table, warehouse.read(table, then.version), then.stamped_by(run.run_id))
            for table, then in wanted.items()
        }
        run.record("rollback", started, written)


def _end_of(run_id: str, histories: Histories) -> datetime:
    commits = sorted(
        (state.time, state.stamp.run_id) for states in histories.values() for state in states if state.stamp
    )
    ends = {run: moment for moment, run in commits}
    if run_id not in ends:
        advice = suggestion(run_id, list(ends)[-5:]) if ends else "Check --warehouse."
        raise WarehouseError(f"No table's history has a run '{run_id}'. {advice}")
    return ends[run_id]


def _refuse_past_forget(warehouse: Warehouse, run_id: str, moment: datetime) -> None:
    times = [row["forgotten_at"] for row in warehouse.records("forgotten")]
    if times and max(times) > moment:
        raise WarehouseError(
            f"Cannot go back to run {run_id}: a user was forgotten after it, on "
            f"{max(times):%Y-%m-%d %H:%M} UTC. Choose a later run."
        )
