import os
from pathlib import Path

import hypothesis
import pytest

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def spark():
    from serendip.warehouse.session import spark_session

    return spark_session(small=True)


@pytest.fixture(scope="session")
def reference():
    """The folder of public data sets and reference results."""
    folder = Path(os.environ.get("SERENDIP_REFERENCE", Path(__file__).parents[2] / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip("the public data sets are absent; set SERENDIP_REFERENCE to their folder")
    return folder.resolve()
