"""Arrow tables as single binary values, which Spark moves far faster than their rows."""

import pyarrow as pa


def to_parcel(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()


def from_parcel(parcel: bytes | pa.Buffer) -> pa.Table:
    return pa.ipc.open_stream(parcel).read_all()
