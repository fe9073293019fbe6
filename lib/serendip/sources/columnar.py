"""Array operations on Arrow columns whose text is a dictionary."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

NONE = -1


def ranks(column: pa.ChunkedArray) -> np.ndarray:
    """Numbers that sort as the values do, with `NONE` or less for a null."""
    values = column.combine_chunks()
    if pa.types.is_dictionary(values.type):
        by_code = np.append(pc.rank(values.dictionary).to_numpy().astype(np.int64), NONE)
        return by_code[values.indices.fill_null(NONE).to_numpy()]
    if pa.types.is_floating(values.type):
        return values.fill_null(-np.inf).to_numpy()
    return values.cast(pa.int64()).fill_null(np.iinfo(np.int64).min).to_numpy()


def number_groups(table: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    """For dictionary columns, the number of each row's combination of values, and one row of each."""
    combined = np.zeros(len(table), np.int64)
    for column in table.columns:
        values = column.combine_chunks()
        combined = combined * (len(values.dictionary) + 1) + values.indices.fill_null(NONE).to_numpy() + 1
    encoded = pa.array(combined).dictionary_encode()
    groups, examples = encoded.indices.to_numpy(), np.empty(len(encoded.dictionary), np.int64)
    examples[groups] = np.arange(len(groups))
    return groups, examples


def greatest_rows(groups: np.ndarray, count: int, among: np.ndarray, *keys: np.ndarray) -> pa.Array:
    """For each of `count` groups, its row that is greatest by `keys` in turn. Null if none is `among`."""
    rows = np.flatnonzero(among)
    for key in keys:
        greatest = np.full(count, key.min(initial=0))
        np.maximum.at(greatest, groups[rows], key[rows])
        rows = rows[key[rows] == greatest[groups[rows]]]
    chosen = np.full(count, NONE)
    chosen[groups[rows]] = rows
    return pa.array(chosen, mask=chosen == NONE)


def decoded(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return column.cast(pa.string()) if pa.types.is_dictionary(column.type) else column


def flags(column: pa.ChunkedArray | pa.Array) -> np.ndarray:
    return np.asarray(column.fill_null(False))


def mapped(texts: pa.ChunkedArray, change: Callable[[str], str]) -> pa.Array:
    """Calls `change` once for each distinct text."""
    coded = texts.combine_chunks().dictionary_encode()
    return pa.array(map(change, coded.dictionary.to_pylist()), pa.string()).take(coded.indices)
