"""Small tables, written by hand."""

import numpy as np
import pyarrow as pa

from serendip.warehouse.table import Table


def arrow(table, rows):
    return pa.Table.from_pylist(list(rows), (Table(table, "") if isinstance(table, str) else table).arrow)


def frame(spark, table, rows):
    return spark.createDataFrame(arrow(table, rows))


def vector(*values):
    """The columns `terms` and `weights`, scaled to length 1."""
    terms = np.flatnonzero(values)
    return {"terms": terms.tolist(), "weights": (np.take(values, terms) / np.linalg.norm(values)).tolist()}


def at(latitude, longitude):
    return {"latitude": latitude, "longitude": longitude}


def keep(rows):
    return rows.localCheckpoint()
