"""Reads a stage's inputs, says what became of their rows, and gathers their rejects."""

from collections.abc import Callable
from functools import reduce

from pyspark.sql import DataFrame

from serendip.config.content.locality import GeotagSettings
from serendip.stages.forgotten import Forgotten
from serendip.stages.job import Job
from serendip.sylar.reading.checking import Read
from serendip.sylar.reading.reader import Reader

Method = Callable[[Reader, str], Read]


class StageInputs:
    """`rejects` names the table that gets the rows that cannot be used. Forgotten users are left out."""

    def __init__(self, job: Job, rejects: str) -> None:
        self._job, self._table = job, rejects
        self._reader = Reader(job.spark, job.settings.input, job.settings.content_columns, job.keep)
        self._forgotten = Forgotten.load(job.warehouse)
        self._rejects = [job.warehouse.frame_of(rejects, None)]

    def needed(self, name: str, method: Method) -> DataFrame:
        """One of those that the stage `needs`, without which it is not started."""
        rows = self.optional(name, method)
        assert rows is not None
        return rows

    def optional(self, name: str, method: Method) -> DataFrame | None:
        if not (path := getattr(self._job.settings.content, name)):
            return None
        read = method(self._reader, path)
        self._job.counts.update({f"{name}_{key}": count for key, count in read.accounting.counts().items()})
        self.reject(read.rejects, [f"{name.capitalize()}: {read.accounting}", *read.notes])
        return self._forgotten.left_out_of(read.rows)

    def reject(self, rows: DataFrame, notes: list[str]) -> None:
        self._rejects.append(self._forgotten.erased_from(rows))
        for note in notes:
            self._job.say(note.replace("The rejects table", f"The table {self._table}"))

    def write_rejects(self) -> None:
        self._job.write(self._table, reduce(lambda first, second: first.unionByName(second), self._rejects))


def geotag_settings(job: Job) -> GeotagSettings:
    """Places must be looked up in the gazetteer that the documents were tagged with."""
    stamp = job.sources["toponyms"].stamp
    return GeotagSettings.model_validate(stamp.settings["geotag"]) if stamp else job.settings.geotag
