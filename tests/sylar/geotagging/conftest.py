import pytest

from serendip.sylar.geotagging.loading import load_gazetteer


@pytest.fixture(scope="session")
def gazetteer():
    return load_gazetteer()
