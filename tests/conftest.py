import os
import shutil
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


@pytest.fixture(scope="session")
def finished(spark, tmp_path_factory):
    """A folder with checkins.csv of two small towns and `out`, the warehouse of the run `first` on it."""
    from commands import serendip, town, write_checkins

    folder = tmp_path_factory.mktemp("finished")
    oddities = [
        "Alby,newcomer,p0,Bar,40.0,9.0,2024-03-05T10:00:00Z",
        "Alby,zorbo-7731,zorbos-den,Bar,40.3,9.0,2024-03-05T10:00:00Z",
        "Alby,zorbo-7731,p1,Café,40.01,9.01,not a time",
        *(line.replace(",u0,", ",zorbo-7731,") for line in town("Alby", users=1, seed=1)),
    ]
    write_checkins(folder / "checkins.csv", town("Alby"), town("O'Hare"), oddities)
    serendip("run", "--checkins", folder / "checkins.csv", "--warehouse", folder / "out", "--run-id", "first")
    return folder


@pytest.fixture
def out(finished, tmp_path):
    """A copy of the finished warehouse, to change."""
    return Path(shutil.copytree(finished / "out", tmp_path / "out é"))
