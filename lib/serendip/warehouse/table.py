"""A table's columns, as Spark and Arrow declare them."""

from typing import NamedTuple

import pyarrow as pa

_ARROW_TYPES = {
    "string": pa.string(),
    "binary": pa.binary(),
    "boolean": pa.bool_(),
    "int": pa.int32(),
    "bigint": pa.int64(),
    "double": pa.float64(),
    "timestamp": pa.timestamp("us", "UTC"),
    "array<int>": pa.list_(pa.int32()),
    "array<float>": pa.list_(pa.float32()),
    "array<double>": pa.list_(pa.float64()),
    "map<string,bigint>": pa.map_(pa.string(), pa.int64()),
}


class Table(NamedTuple):
    schema: str
    description: str

    @property
    def columns(self) -> list[str]:
        return self.arrow.names

    def only(self, *columns: str) -> "Table":
        kinds = dict(column.split() for column in self.schema.split(", "))
        return Table(", ".join(f"{name} {kinds[name]}" for name in columns), self.description)

    @property
    def arrow(self) -> pa.Schema:
        columns = (column.split() for column in self.schema.split(", "))
        return pa.schema([(name, _ARROW_TYPES[kind]) for name, kind in columns])


REJECTS = Table("source string, reason string, row string", "One input row or file that could not be used.")
