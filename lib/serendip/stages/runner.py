"""Runs stages in order, and records each in `runs`."""

import hashlib
import json
import secrets
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib import import_module

import pyarrow as pa

from serendip.config import Inputs, Settings
from serendip.errors import MissingDataError
from serendip.stages.events import Event, Listener, log_event
from serendip.stages.freshness import Snapshot
from serendip.stages.job import Job
from serendip.stages.registry import Stage
from serendip.warehouse.base import Warehouse
from serendip.warehouse.state import Stamp, TableState
from serendip.warehouse.tables import TABLES


def new_run_id() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"


@dataclass
class Run:
    """One command's pass over the warehouse."""

    warehouse: Warehouse
    settings: Settings
    inputs: Inputs = field(default_factory=Inputs)
    listener: Listener = log_event
    run_id: str = field(default_factory=new_run_id)

    def pipeline(self, stages: Sequence[Stage], *, force: bool = False) -> None:
        """Runs each stage that is not up to date, with the warehouse to itself."""
        with self._opened(exclusive=True):
            self._refuse_foreign_tables(stages)
            for stage in stages:
                try:
                    self._run(stage, force)
                except MissingDataError as error:
                    if not stage.optional:
                        raise
                    self.listener(Event("skipped", self.run_id, stage.name, f"Left out. {error}"))

    def stage(self, stage: Stage) -> None:
        """Runs one stage, up to date or not, beside any other single stages."""
        with self._opened(exclusive=False):
            self._refuse_foreign_tables([stage])
            self._run(stage, force=True)

    def _opened(self, exclusive: bool) -> AbstractContextManager[None]:
        waiting = Event("note", self.run_id, "run", f"Waiting for another run on {self.warehouse.location}.")
        return self.warehouse.opened(exclusive=exclusive, on_wait=lambda: self.listener(waiting))

    def _refuse_foreign_tables(self, stages: Sequence[Stage]) -> None:
        for table in ("runs", *(table for stage in stages for table in stage.writes)):
            self.warehouse.state(table)

    def _run(self, stage: Stage, force: bool) -> None:
        started = time.monotonic()
        self.listener(Event("started", self.run_id, stage.name))
        snapshot = Snapshot(self.warehouse)
        sources = snapshot.sources_of(stage)
        stamp = self._stamp(stage, sources)
        if not force and all(snapshot.revision(table) == stamp.fingerprint for table in stage.writes):
            self.listener(Event("skipped", self.run_id, stage.name, "Up to date."))
            return
        notes: list[str] = []
        with self.warehouse.scratch(self.run_id) as keep:
            job = Job(self.warehouse, self.settings, self.inputs, stamp, sources, keep, notes.append)
            import_module(f"serendip.stages.{stage.name}").run(job)
        seconds = time.monotonic() - started
        self.warehouse.append("runs", _runs_row(stage, job, seconds))
        rows = {table: state.rows for table, state in job.written.items()}
        self.listener(Event("finished", self.run_id, stage.name, seconds=seconds, rows=rows))
        for note in notes:
            self.listener(Event("note", self.run_id, stage.name, note))

    def _stamp(self, stage: Stage, sources: dict[str, TableState]) -> Stamp:
        everything = self.settings.model_dump(mode="json") | {"models": self.settings.model_extra}
        settings = {key: everything[key] for key in stage.settings}
        inputs = {table: state.revision for table, state in sources.items()}
        identity = json.dumps([stage.name, settings, inputs, self._files_read(stage)], sort_keys=True)
        fingerprint = hashlib.sha256(identity.encode()).hexdigest()[:20]
        return Stamp(run_id=self.run_id, fingerprint=fingerprint, settings=settings, inputs=inputs)

    def _files_read(self, stage: Stage) -> str | None:
        """The identity of what the stage reads from outside the warehouse."""
        from serendip.sources import fingerprint

        if stage.name == "ingest":
            return fingerprint(self.warehouse.spark, self.inputs)
        if stage.name == "similarity" and self.settings.similarity.table:
            return fingerprint(self.warehouse.spark, Inputs(self.settings.similarity.table))
        return None


def _runs_row(stage: Stage, job: Job, seconds: float) -> pa.Table:
    row = {
        "run_id": job.stamp.run_id,
        "stage": stage.name,
        "finished_at": datetime.now(UTC),
        "seconds": seconds,
        "settings": json.dumps(job.stamp.settings),
        "fingerprint": job.stamp.fingerprint,
        "row_counts": job.counts,
        "versions_read": {table: state.version for table, state in job.sources.items()},
        "versions_written": {table: state.version for table, state in job.written.items()},
    }
    return pa.Table.from_pylist([row], TABLES["runs"].arrow)
