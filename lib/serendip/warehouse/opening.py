"""Chooses the kind of warehouse for a location."""

from __future__ import annotations

import os
import re
import sys
from typing import TYPE_CHECKING

from serendip.config import Settings
from serendip.config.input import URI
from serendip.errors import SettingsError
from serendip.warehouse.base import Warehouse
from serendip.warehouse.catalog import CatalogWarehouse
from serendip.warehouse.uri import UriWarehouse

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


def open_warehouse(
    location: str | os.PathLike[str] | None = None,
    *,
    schema: str | None = None,
    settings: Settings | None = None,
    small: bool = False,
) -> Warehouse:
    """The warehouse in the folder or URI `location`, or in the catalog's `schema`."""

    def connect() -> SparkSession:
        from serendip.warehouse.session import spark_session

        return spark_session(settings, small=small, hive=bool(schema))

    if bool(location) == bool(schema):
        raise SettingsError("Give either --warehouse (a folder or URI) or --schema (catalog.schema).")
    if schema:
        return CatalogWarehouse(schema, connect)
    text = str(location)
    if URI.match(text) and (_is_remote() or not text.startswith("file:")):
        return UriWarehouse(text, connect)
    if _is_remote():
        return UriWarehouse(f"file:{os.path.realpath(text)}", connect)
    from serendip.warehouse.direct import DirectWarehouse

    return DirectWarehouse(re.sub(r"^file:(//)?", "", text), connect)


def _is_remote() -> bool:
    """Whether Spark is a Connect server, which may not see this machine's disk."""
    connect = sys.modules.get("pyspark.sql.connect.session")
    return "SPARK_REMOTE" in os.environ or bool(connect and connect.SparkSession.getActiveSession())
