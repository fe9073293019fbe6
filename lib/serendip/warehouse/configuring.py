"""Finds a config file wherever a deployment keeps it: on disk, among `--files`, or under a URI."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

from serendip.config import Settings, load_settings
from serendip.config.input import URI
from serendip.errors import SettingsError

_SHIPPING_KEYS = ("spark.files", "spark.yarn.dist.files")


def settings_from(config: str | None, overrides: Sequence[str] = (), *, hive: bool = False) -> Settings:
    """`load_settings`, for a `config` that may also be a URI or the name of a file that Spark shipped."""
    if config and "PYSPARK_GATEWAY_PORT" in os.environ and not Path(config).exists():
        config = _shipped().get(config, config)
    if not config or not URI.match(config):
        return load_settings(config, overrides)
    if config.startswith("file:"):
        return load_settings(unquote(urlsplit(config).path), overrides)
    return _through_spark(config, overrides, hive)


def _shipped() -> dict[str, str]:
    """The URIs that `--files` gave, under the names that they have on the cluster."""
    from serendip.warehouse.session import submitted_conf

    conf = submitted_conf()
    uris = (uri.partition("#") for key in _SHIPPING_KEYS for uri in (conf.get(key) or "").split(",") if uri)
    return {alias or unquote(uri.rpartition("/")[2]): uri for uri, _, alias in uris}


def _through_spark(uri: str, overrides: Sequence[str], hive: bool) -> Settings:
    """Spark reads the file, so that the connectors and credentials of the data serve for it too."""
    from serendip.warehouse.session import is_provided, spark_session
    from serendip.warehouse.uri import without_globs

    at_start = load_settings(None, (pair for pair in overrides if pair.startswith("spark.")))
    starts_spark = not is_provided()
    reader = spark_session(at_start, hive=hive).read.format("binaryFile")

    def read(uri: str) -> bytes:
        try:
            files = reader.load(without_globs(uri)).select("content").take(2)
        except Exception as error:  # Each store's connector has errors of its own.
            cause = "there is no such file" if "PATH_NOT_FOUND" in str(error) else "Spark cannot reach it"
            raise SettingsError(
                f"Cannot read the config file {uri}: {cause}. Check the address and Spark's access to it."
            ) from error
        if len(files) > 1:
            raise SettingsError(f"Cannot read the config file {uri}: it is a folder. Name one file.")
        return b"".join(file.content for file in files)

    settings = load_settings(uri, overrides, read)
    if starts_spark and settings.spark != at_start.spark:
        raise SettingsError(
            f"The [spark] table in {uri} comes too late, for Spark had to start to read it. "
            "Give those settings with --set."
        )
    return settings
