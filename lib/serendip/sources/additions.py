"""Works out what new check-ins add to one region's stored check-ins and POIs, on an executor."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from serendip.shipping.regions import Block, with_region
from serendip.sources.columnar import decoded, mapped, ranks
from serendip.sources.places import described
from serendip.sources.spellings import mended, spelling_key
from serendip.warehouse.dictionaries import with_dictionaries
from serendip.warehouse.table import Table
from serendip.warehouse.tables import TABLES

RESULTS = {
    "checkins": TABLES["checkins"],
    "pois": TABLES["pois"],
    "changed": Table("region string", "A region whose rows are to be written."),
}

_SAME = ["timestamp", "poi_id", "user_id"]
_NEVER, _LAST = np.iinfo(np.int64).min, np.iinfo(np.int64).max


@dataclass(frozen=True)
class Additions:
    """`spellings` has each stored category under its key. The `unfinished` regions count as changed."""

    spellings: Mapping[str, str]
    unfinished: Collection[str]

    def __call__(self, block: Block) -> dict[str, pa.Table]:
        """The check-ins that are new, and if anything is, all of the region's POIs."""
        old, new = (_given(block, name, "checkins") for name in ("old_checkins", "checkins"))
        stored, visited, listed = (_given(block, name, "pois") for name in ("old_pois", "pois", "listed"))
        corrections = listed.filter(pc.is_in(listed["poi_id"], stored["poi_id"]))
        versions = pa.concat_tables([stored, self._respelt(visited), self._respelt(corrections)])
        times = [_latest(stored, old), _latest(visited, new), np.full(len(corrections), _LAST)]
        _, pois = described(
            with_dictionaries(versions), ["poi_id"], np.ones(len(versions), bool), [np.concatenate(times)]
        )

        added = new.join(
            old.filter(pc.is_in(old["timestamp"], new["timestamp"])).select(_SAME),
            _SAME,
            join_type="left anti",
        )
        is_same = not len(added) and pois.sort_by("poi_id").equals(stored.sort_by("poi_id"))
        changed = int(not is_same or block.region in self.unfinished)
        results = {
            "checkins": added,
            "pois": pois.slice(0, len(pois) * changed),
            "changed": pa.table({"one": [1]}).slice(0, changed),
        }
        return {name: with_region(rows, block.region) for name, rows in results.items()}

    def _respelt(self, pois: pa.Table) -> pa.Table:
        """Gives a category that is stored already its stored spelling."""
        column = mapped(pois["category"], lambda name: self.spellings.get(spelling_key(name), mended(name)))
        return pois.set_column(pois.column_names.index("category"), "category", column)


def _given(block: Block, name: str, table: str) -> pa.Table:
    """In plain columns, and empty where the block has no such rows."""
    schema = TABLES[table].arrow.remove(0)
    rows = block.tables.get(name, schema.empty_table())
    schema = pa.schema([field for field in schema if field.name in rows.column_names])
    return pa.table([decoded(rows[field.name]) for field in schema], names=schema.names).cast(schema)


def _latest(pois: pa.Table, checkins: pa.Table) -> np.ndarray:
    """The time of each POI's latest check-in."""
    latest = np.full(len(pois) + 1, _NEVER)
    positions = pc.index_in(checkins["poi_id"], pois["poi_id"].combine_chunks()).fill_null(len(pois))
    np.maximum.at(latest, positions.to_numpy(), ranks(checkins["timestamp"]))
    return latest[:-1]
