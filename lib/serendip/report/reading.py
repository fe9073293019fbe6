"""Small reads from tables that may be missing, or too long to hold."""

from typing import Any

import pyarrow.compute as pc

from serendip.warehouse.base import Warehouse, Where

Row = dict[str, Any]


def rows_of(warehouse: Warehouse, table: str, keep: pc.Expression, where: Where | None = None) -> list[Row]:
    """The rows that pass both filters. Unlike `where`, `keep` can test numbers and nulls."""
    pieces = warehouse.scan(table, where=where) if warehouse.state(table) else ()
    return [row for piece in pieces for row in piece.filter(keep).to_pylist()]


def made_with(warehouse: Warehouse, table: str) -> dict[str, Any]:
    """The settings that `table` was made with, where its log knows them."""
    state = warehouse.state(table)
    return state.settings if state else {}


def is_stale(warehouse: Warehouse, table: str) -> bool:
    """Whether a table that `table` was made from has changed since."""
    state = warehouse.state(table)
    inputs = state.stamp.inputs if state and state.stamp else {}
    return any(
        (source := warehouse.state(name)) and source.revision.fingerprint != fingerprint
        for name, fingerprint in inputs.items()
    )


def is_known(column: str) -> pc.Expression:
    return pc.is_finite(pc.field(column))


OVERALL = pc.field("region").is_null()
