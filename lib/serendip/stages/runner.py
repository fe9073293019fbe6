"""Runs stages in order, and records each in `runs`."""

import json
import secrets
import time
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib import import_module

import pyarrow as pa

from serendip.config import Inputs, Settings
from serendip.errors import MissingDataError, SettingsError
from serendip.stages.events import Event, Listener, log_event
from serendip.stages.freshness import Snapshot
from serendip.stages.job import Job
from serendip.stages.registry import Stage
from serendip.stages.stamping import stamp_for
from serendip.warehouse.base import Warehouse
from serendip.warehouse.state import Stamp, TableState
from serendip.warehouse.tables import TABLES
from serendip.wording import counted


def new_run_id() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"


@dataclass
class Run:
    """One command's pass over the warehouse. With `append`, `inputs` join the check-ins that are there."""

    warehouse: Warehouse
    settings: Settings
    inputs: Inputs = field(default_factory=Inputs)
    listener: Listener = log_event
    run_id: str = field(default_factory=new_run_id)
    append: bool = False
    current: str = "run"

    def pipeline(self, stages: Sequence[Stage], *, force: bool = False) -> None:
        """Runs each stage that is not up to date, with the warehouse to itself."""
        from serendip.stages.warming import warming

        models = [self.settings.model, *self.settings.evaluated_models]
        ingests = any(stage.ingests for stage in stages)
        with self.opened(exclusive=True), warming(models if ingests else []):
            self._refuse_foreign_tables(stages)
            if ingests and not self.inputs.given() and self.warehouse.state("checkins"):
                self._refuse_unused_settings()
                stages = [stage for stage in stages if not stage.ingests]
            for stage in stages:
                try:
                    self._run(stage, skip_current=not (force or stage.always), patch=not force)
                except MissingDataError as error:
                    if not stage.optional:
                        raise
                    self.listener(Event("skipped", self.run_id, stage.name, f"Left out. {error}"))

    def stage(self, stage: Stage) -> None:
        """Runs one stage, up to date or not. Those that only derive tables may run side by side."""
        with self.opened(exclusive=not stage.reads):
            self._refuse_foreign_tables([stage])
            self._run(stage, skip_current=False, patch=True)

    def opened(self, *, exclusive: bool) -> AbstractContextManager[None]:
        waiting = Event("note", self.run_id, "run", f"Waiting for another run on {self.warehouse.location}.")
        return self.warehouse.opened(exclusive=exclusive, on_wait=lambda: self.listener(waiting))

    def begin(self, stage: str) -> float:
        """Tells the listener, and returns the time for `record`."""
        self.current = stage
        self.listener(Event("started", self.run_id, stage))
        return time.monotonic()

    def record(
        self,
        stage: str,
        started: float,
        written: Mapping[str, TableState],
        job: Job | None = None,
    ) -> None:
        """Adds a row to `runs` and tells the listener."""
        seconds, rows = time.monotonic() - started, {table: state.rows for table, state in written.items()}
        row = {
            "run_id": self.run_id,
            "stage": stage,
            "finished_at": datetime.now(UTC),
            "seconds": seconds,
            "settings": json.dumps(job.stamp.settings if job else {}),
            "fingerprint": job.stamp.revision.fingerprint if job else None,
            "row_counts": job.counts if job else rows,
            "versions_read": {table: state.version for table, state in job.sources.items()} if job else {},
            "versions_written": {table: state.version for table, state in written.items()},
        }
        self.warehouse.append("runs", pa.Table.from_pylist([row], TABLES["runs"].arrow))
        self.listener(Event("finished", self.run_id, stage, seconds=seconds, rows=rows))

    def _refuse_foreign_tables(self, stages: Sequence[Stage]) -> None:
        for table in ("runs", *(table for stage in stages for table in stage.writes)):
            self.warehouse.state(table)

    def _refuse_unused_settings(self) -> None:
        stamp = self.warehouse.written("checkins").stamp
        for table in {"input", "columns", "filter"} & self.settings.model_fields_set:
            if stamp and stamp.settings.get(table) != getattr(self.settings, table).model_dump(mode="json"):
                raise SettingsError(
                    f"The stored check-ins were read with other {table} settings. Give --checkins to read "
                    "them again."
                )

    def _is_recorded(self, stamp: Stamp) -> bool:
        """False after a kill between a stage's last commit and its row in `runs`."""
        return {"fingerprint": stamp.revision.fingerprint} in self.warehouse.records("runs", ["fingerprint"])

    def _run(self, stage: Stage, *, skip_current: bool, patch: bool) -> None:
        started = self.begin(stage.name)
        if stage.ingests:
            self.inputs.check()
        snapshot = Snapshot(self.warehouse)
        sources = snapshot.sources_of(stage)
        settings = self._settings_for(sources)
        stamp = stamp_for(stage, self.run_id, self.warehouse, sources, settings, self.inputs)
        changed = snapshot.regions_behind(stage, stamp.revision)
        if stage.writes and changed == set() and skip_current and self._is_recorded(stamp):
            self.listener(Event("skipped", self.run_id, stage.name, "Up to date."))
            return
        regions = changed if changed and patch and stage.reads else None
        notes: list[str] = []
        with self.warehouse.scratch(secrets.token_hex(6)) as keep:
            job = Job(
                self.warehouse,
                settings,
                self.inputs,
                stamp,
                sources,
                snapshot.states(stage.writes),
                keep,
                notes.append,
                regions,
                self.append,
            )
            import_module(stage.module or f"serendip.stages.{stage.name}").run(job)
        if job.written or job.has_published:
            self.record(stage.name, started, job.written, job)
        else:
            self.listener(Event("skipped", self.run_id, stage.name, "Up to date."))
        if job.regions and stage.ingests:
            notes.append(f"{counted(len(job.regions), 'region')} changed; later stages redo only those.")
        for note in notes:
            self.listener(Event("note", self.run_id, stage.name, note))

    def _settings_for(self, sources: Mapping[str, TableState]) -> Settings:
        """Drops an `as_of` that no stored check-in is after, so that a new night alone changes nothing."""
        from serendip.stages.backfill import has_later_checkins

        as_of = self.settings.as_of
        if as_of and "checkins" in sources:
            checkins = self.warehouse.read("checkins", sources["checkins"].version)
            as_of = as_of if has_later_checkins(checkins, as_of) else None
        elif self.append:
            # An appended file may never be read again, so all of it is stored and later stages apply `as_of`.
            as_of = None
        return self.settings.model_copy(update={"as_of": as_of})
