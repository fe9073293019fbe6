from pathlib import Path

import pytest

from deployment import BIN, ROOT, call
from serendip.synthetic import write_city
from serendip.warehouse.jars import local_jars


@pytest.fixture(scope="session")
def delta_jars(tmp_path_factory):
    """A first local start fetches them."""
    if not local_jars(()):
        call(BIN / "serendip", "doctor", cwd=tmp_path_factory.mktemp("doctor"))
    return ",".join(map(str, local_jars(())))


@pytest.fixture(scope="session")
def dist():
    assert (ROOT / "dist/environment.tar.gz").exists(), "Run `make test-integration`, which builds dist/."
    return ROOT / "dist"


@pytest.fixture(scope="session")
def small_city(tmp_path_factory):
    """A CSV file of check-ins in time order."""
    return Path(write_city(tmp_path_factory.mktemp("city"), users=80).checkins)
