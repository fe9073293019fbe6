from itertools import count

import pytest

from serendip.config import Inputs, load_settings
from serendip.sources import ingest


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes to a file, and gives its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(path)

    return write


@pytest.fixture(scope="session")
def run(spark, tmp_path_factory):
    """Ingests as the stage does, with scratch files."""
    scratch, numbers = tmp_path_factory.mktemp("scratch"), count()

    def keep(frame):
        path = str(scratch / str(next(numbers)))
        frame.write.parquet(path)
        return spark.read.schema(frame.schema).parquet(path)

    def run(checkins=None, settings=None, **inputs):
        return ingest(spark, Inputs(checkins, **inputs), load_settings(overrides=settings or {}), keep)

    return run
