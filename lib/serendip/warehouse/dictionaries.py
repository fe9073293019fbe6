"""Text columns as Arrow dictionaries, in which each id is stored and hashed once."""

import numpy as np
import pyarrow as pa


def with_dictionaries(table: pa.Table) -> pa.Table:
    """Each text column as a dictionary of just the values that occur in it."""
    return pa.table([_as_dictionary(column) for column in table.columns], names=table.column_names)


def looked_up(values: pa.Array, positions: np.ndarray | pa.Array) -> pa.DictionaryArray:
    """`values.take(positions)`, as a dictionary of just the values that occur."""
    codes = pa.array(positions).dictionary_encode()
    return pa.DictionaryArray.from_arrays(codes.indices, values.take(codes.dictionary))


def repeated(text: str, count: int) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(np.zeros(count, np.int32), [text])


def _as_dictionary(column: pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    if pa.types.is_dictionary(column.type):
        codes = column.combine_chunks()
        return looked_up(codes.dictionary.cast(pa.string()), codes.indices)
    if column.type in (pa.string(), pa.large_string()):
        return column.cast(pa.string()).combine_chunks().dictionary_encode()
    return column
