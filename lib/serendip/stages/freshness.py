"""Whether a stage's tables still follow from the tables that they were made from."""

from collections.abc import Iterable

from serendip.errors import WarehouseError
from serendip.stages.registry import Stage, writers_of
from serendip.warehouse.base import Warehouse
from serendip.warehouse.state import Revision, TableState


class Snapshot:
    """The tables' states, each looked up once."""

    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse
        self._states: dict[str, TableState | None] = {}

    def state(self, table: str) -> TableState | None:
        if table not in self._states:
            self._states[table] = self._warehouse.state(table)
        return self._states[table]

    def states(self, tables: Iterable[str]) -> dict[str, TableState]:
        return {table: state for table in tables if (state := self.state(table))}

    def regions_behind(self, stage: Stage, revision: Revision) -> set[str] | None:
        """The regions in which one of the stage's tables is not at `revision`. None if that may be any."""
        regions: set[str] = set()
        for state in map(self.state, stage.writes):
            differences = revision.differences(state.revision) if state else None
            # Where appended check-ins have gone again, what was learned from them must go too.
            if differences is None or (state and state.revision.patches.keys() - revision.patches.keys()):
                return None
            regions |= differences
        return regions

    def problem(self, stage: Stage) -> tuple[Stage, str] | None:
        """The earliest stage that must run before `stage`'s tables can be used, and why."""
        if problem := self._earlier_problem(stage):
            return problem
        states = {table: self.state(table) for table in stage.writes}
        stamps = {table: state.stamp for table, state in states.items() if state and state.stamp}
        for table, state in states.items():
            if not state:
                return stage, f"{self._warehouse.place(table)} is missing"
        if len({stamp.revision.fingerprint for stamp in stamps.values()}) > 1:
            return stage, f"the last {stage.name} did not finish"
        for table, stamp in stamps.items():
            for source, fingerprint in stamp.inputs.items():
                if (state := self.state(source)) and state.revision.fingerprint != fingerprint:
                    return stage, f"{self._warehouse.place(table)} is stale, for {source} has changed"
            if new := sorted(self.states(stage.uses).keys() - stamp.inputs.keys()):
                return stage, f"{self._warehouse.place(table)} is stale, for it was made without {new[0]}"
        return None

    def sources_of(self, stage: Stage) -> dict[str, TableState]:
        """The states of the tables that `stage` reads. Says which stage to run if one is missing or stale."""
        if problem := self._earlier_problem(stage):
            raise WarehouseError(
                f"Cannot run {stage.name}: {problem[1]}. Run `serendip {problem[0].name}` first."
            )
        return self.states((*stage.reads, *stage.uses))

    def _earlier_problem(self, stage: Stage) -> tuple[Stage, str] | None:
        earlier = writers_of((*stage.reads, *self.states(stage.uses)))
        return next(filter(None, map(self.problem, earlier)), None)
