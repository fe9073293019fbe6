"""What a table holds at present, as told by its Delta log."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from serendip.errors import WarehouseError
from serendip.warehouse.tables import FORMAT_VERSION

FORMAT_PROPERTY = "serendip.formatVersion"

_UPKEEP = ("OPTIMIZE", "VACUUM", "SET TBLPROPERTIES", "UNSET TBLPROPERTIES", "CHANGE COLUMN", "REORG")


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


class Revision(BaseModel):
    """Names a table's contents: `base` as last made whole, `patches` each region's changes since."""

    base: str
    patches: dict[str, str] = {}

    @property
    def fingerprint(self) -> str:
        return digest(self.base, self.patches)

    def differences(self, other: "Revision") -> set[str] | None:
        """The regions in which the two differ. None if they may differ anywhere."""
        if self.base != other.base:
            return None
        return {region for region, _ in self.patches.items() ^ other.patches.items()}

    def patched(self, regions: Iterable[str], cause: str) -> "Revision":
        changed = {region: digest(self.patches.get(region), cause) for region in regions}
        return Revision(base=self.base, patches=self.patches | changed)


class Stamp(BaseModel):
    """What Serendip records in each commit, so that a table and its provenance change together.

    `inputs` holds the fingerprint of each table that it was made from.
    """

    run_id: str
    revision: Revision
    settings: dict[str, Any]
    inputs: dict[str, str]


class TableState(NamedTuple):
    """A commit that changed rows at `time`, and wrote `rows` of them. One not by Serendip has no `stamp`.

    `version` is the latest with those rows: after OPTIMIZE and VACUUM, the commit's own may be unreadable.
    """

    version: int
    time: datetime
    rows: int
    stamp: Stamp | None

    @property
    def revision(self) -> Revision:
        return self.stamp.revision if self.stamp else Revision(base=f"edited {self.time.isoformat()}")

    @property
    def settings(self) -> dict[str, Any]:
        """Those that the rows were made with, where the log knows them."""
        return self.stamp.settings if self.stamp else {}

    def stamped_by(self, run_id: str) -> Stamp:
        """For a run that writes these rows again, or some of them."""
        stamp = self.stamp or Stamp(run_id=run_id, revision=self.revision, settings={}, inputs={})
        return stamp.model_copy(update={"run_id": run_id})


def check_ownership(where: str, properties: Mapping[str, str]) -> None:
    """Refuses a table that Serendip did not create, or that a later Serendip did."""
    if FORMAT_PROPERTY not in properties:
        raise foreign(where)
    if int(properties[FORMAT_PROPERTY]) > FORMAT_VERSION:
        raise WarehouseError(
            f"{where} has format version {properties[FORMAT_PROPERTY]}, and this Serendip knows only up to "
            f"{FORMAT_VERSION}. Upgrade Serendip."
        )


def foreign(where: str) -> WarehouseError:
    return WarehouseError(
        f"{where} exists, but Serendip did not create it and will not use or overwrite it. "
        "Move it, or choose another warehouse."
    )


def overtaken(where: str) -> WarehouseError:
    return WarehouseError(
        f"Another run changed {where} meanwhile, and its result stands. Run again when it ends."
    )


def states_in(history: Iterable[Mapping[str, Any]]) -> Iterator[TableState]:
    """The commits that changed rows, in a history that runs from new to old with times in milliseconds."""
    upkeep: list[Mapping[str, Any]] = []
    for commit in history:
        if commit["operation"] == "CREATE TABLE":
            return
        upkeep.append(commit)
        if not commit["operation"].startswith(_UPKEEP):
            metrics = commit.get("operationMetrics") or {}
            rows = int(metrics.get("numOutputRows", 0)) - int(metrics.get("numCopiedRows", 0))
            yield TableState(upkeep[0]["version"], _time(commit), rows, _stamp(commit.get("userMetadata")))
            upkeep = []
    if upkeep:
        # The commit that wrote the rows has aged out of the log, but they are there.
        yield TableState(upkeep[0]["version"], _time(upkeep[-1]), 0, None)


def _time(commit: Mapping[str, Any]) -> datetime:
    return datetime.fromtimestamp(commit["timestamp"] / 1000, UTC)


def _stamp(metadata: str | None) -> Stamp | None:
    try:
        return Stamp.model_validate_json(metadata or "")
    except ValidationError:
        return None
