"""Packs a partition's rows into a parcel for each block of each region."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pandas.util import hash_array

from serendip.warehouse.dictionaries import with_dictionaries
from serendip.warehouse.parcels import to_parcel

SHIPPED = "region string, block int, table string, parcel binary"


def pack(
    name: str, key: str, blocks: Mapping[str, int], dealt_by: str | None, tables: Iterable[pa.Table]
) -> Iterator[pa.RecordBatch]:
    """Rows of `SHIPPED`, for each block of each region in `blocks`."""
    for table in tables:
        rows = [
            (region, block, name, parcel)
            for region, part in _by_region(table, key)
            if region in blocks
            for block, parcel in _parcels(with_dictionaries(part), blocks[region], dealt_by)
        ]
        if rows:
            regions, numbers, names, parcels = zip(*rows, strict=True)
            columns = [regions, pa.array(numbers, pa.int32()), names, parcels]
            yield pa.record_batch(columns, names=["region", "block", "table", "parcel"])


def lots(ids: pa.ChunkedArray, count: int) -> np.ndarray:
    """For each entry of a dictionary column, one of `count` lots, which its text alone decides."""
    values = ids.combine_chunks()
    hashes = hash_array(values.dictionary.to_numpy(zero_copy_only=False), categorize=False)
    return (hashes % np.uint64(count)).astype(np.int32)[values.indices.to_numpy()]


def _parcels(rows: pa.Table, blocks: int, dealt_by: str | None) -> Iterator[tuple[int, bytes]]:
    if dealt_by and blocks > 1:
        owners = lots(rows[dealt_by], blocks)
        for block in np.unique(owners).tolist():
            yield block, to_parcel(with_dictionaries(rows.filter(owners == block)))
    else:
        yield from enumerate([to_parcel(rows)] * blocks)


def _by_region(table: pa.Table, key: str) -> Iterator[tuple[str, pa.Table]]:
    regions = with_dictionaries(table.select([key]))[key].combine_chunks().dictionary_encode()
    codes = regions.indices.to_numpy()
    rows = table.drop_columns(key)
    if np.any(codes[1:] < codes[:-1]):
        rows = rows.take(pc.sort_indices(regions.indices))
    sizes = np.bincount(codes)
    for region, end, size in zip(regions.dictionary.to_pylist(), np.cumsum(sizes), sizes, strict=True):
        yield str(region), rows.slice(end - size, size)
