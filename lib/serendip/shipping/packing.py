"""Packs a partition's rows into a parcel for each region, and opens parcels again.

A parcel's text columns are Arrow dictionaries, so each id in it is stored and hashed once.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from serendip.warehouse.parcels import from_parcel, to_parcel

LOT = "lot"
SHIPPED = "region string, block int, table string, parcels array<binary>"

_ROWS_PER_PACKING = 1_000_000
_ROWS_PER_BATCH = 100_000


def pack(
    name: str, key: str, blocks: Mapping[str, int], batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    """Rows of `SHIPPED`, for each block of each region in `blocks`."""
    for table in _gathered(batches):
        rows: list[tuple[str, int, str, list[bytes]]] = []
        for region, part in _by_region(table, key):
            rows += [
                (region, block, name, [parcel]) for block, parcel in _parcels(part, blocks.get(region, 0))
            ]
        if rows:
            regions, numbers, names, parcels = zip(*rows, strict=True)
            columns = [regions, pa.array(numbers, pa.int32()), names, parcels]
            yield pa.record_batch(columns, names=["region", "block", "table", "parcels"])


def side_by_side(parcels: Sequence[pa.Scalar]) -> pa.Table:
    """One table from parcels that hold different columns of the same rows."""
    tables = [from_parcel(parcel.as_buffer()) for parcel in parcels]
    return pa.table({name: table[name] for table in tables for name in table.column_names})


def plain_batches(table: pa.Table, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    """The table as Spark takes it."""
    for batch in table.select(schema.names).to_batches(_ROWS_PER_BATCH):
        yield batch.cast(schema)


def with_dictionaries(table: pa.Table) -> pa.Table:
    is_text = (pa.string(), pa.large_string())
    columns = [
        column.cast(pa.string()).dictionary_encode() if column.type in is_text else column
        for column in table.columns
    ]
    return pa.table(columns, names=table.column_names)


def looked_up(values: pa.Array, positions: np.ndarray | pa.Array) -> pa.DictionaryArray:
    """`values.take(positions)`, as a dictionary of just the values that occur."""
    codes = pa.array(positions).dictionary_encode()
    return pa.DictionaryArray.from_arrays(codes.indices, values.take(codes.dictionary))


def repeated(text: str, count: int) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(np.zeros(count, np.int32), [text])


def _parcels(rows: pa.Table, blocks: int) -> Iterator[tuple[int, bytes]]:
    if LOT in rows.column_names and blocks > 1:
        owners = rows[LOT].to_numpy() % blocks
        for block in np.unique(owners).tolist():
            yield block, to_parcel(with_dictionaries(rows.filter(owners == block)))
    else:
        yield from enumerate([to_parcel(with_dictionaries(rows))] * blocks)


def _gathered(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    waiting: list[pa.RecordBatch] = []
    for batch in batches:
        waiting.append(batch)
        if sum(map(len, waiting)) >= _ROWS_PER_PACKING:
            yield pa.Table.from_batches(waiting).combine_chunks()
            waiting = []
    if sum(map(len, waiting)):
        yield pa.Table.from_batches(waiting).combine_chunks()


def _by_region(table: pa.Table, key: str) -> Iterator[tuple[str, pa.Table]]:
    regions = table[key].chunk(0).dictionary_encode()
    codes = regions.indices.to_numpy()
    rows = table.drop_columns(key)
    if np.any(codes[1:] < codes[:-1]):
        rows = rows.take(pc.sort_indices(regions.indices))
    sizes = np.bincount(codes)
    for region, end, size in zip(regions.dictionary.to_pylist(), np.cumsum(sizes), sizes, strict=True):
        yield str(region), rows.slice(end - size, size)
