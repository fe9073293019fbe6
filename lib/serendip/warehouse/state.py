"""What a table holds at present, as told by its Delta log."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from serendip.errors import WarehouseError
from serendip.warehouse.tables import FORMAT_VERSION

FORMAT_PROPERTY = "serendip.formatVersion"

_UPKEEP = ("OPTIMIZE", "VACUUM", "SET TBLPROPERTIES", "UNSET TBLPROPERTIES", "CHANGE COLUMN", "REORG")


class Stamp(BaseModel):
    """What Serendip records in each commit, so that a table and its provenance change together."""

    run_id: str
    fingerprint: str
    settings: dict[str, Any]
    inputs: dict[str, str]


class TableState(NamedTuple):
    version: int
    rows: int
    stamp: Stamp | None

    @property
    def revision(self) -> str:
        """Changes when the table's rows may have, whoever changed them."""
        return self.stamp.fingerprint if self.stamp else f"edited-{self.version}"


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


def state_from(history: Iterable[Mapping[str, Any]]) -> TableState | None:
    """The last commit that changed rows, in a history that runs from new to old."""
    for commit in history:
        if commit["operation"] == "CREATE TABLE":
            break
        if not commit["operation"].startswith(_UPKEEP):
            rows = int((commit.get("operationMetrics") or {}).get("numOutputRows", 0))
            return TableState(commit["version"], rows, _stamp(commit.get("userMetadata")))
    return None


def _stamp(metadata: str | None) -> Stamp | None:
    try:
        return Stamp.model_validate_json(metadata or "")
    except ValidationError:
        return None
