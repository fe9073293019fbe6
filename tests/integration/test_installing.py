import os
import sys
import sysconfig
from email import message_from_bytes
from pathlib import Path
from zipfile import ZipFile

import pytest

from deployment import BIN, ROOT, call, table

pytestmark = pytest.mark.integration


def requirements(folder):
    (wheel,) = folder.glob("*.whl")
    with ZipFile(wheel) as archive:
        (metadata,) = (name for name in archive.namelist() if name.endswith("/METADATA"))
        listed = message_from_bytes(archive.read(metadata)).get_all("Requires-Dist")
    return {requirement for requirement in listed if "extra ==" not in requirement}


def test_the_wheel_for_databricks_lacks_only_spark(dist):
    left_out = requirements(dist) ^ requirements(dist / "without-spark")
    assert {requirement.partition("==")[0] for requirement in left_out} == {"pyspark", "delta-spark"}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_outside_the_checkout(source, dist, tmp_path):
    venv = tmp_path / "venv"
    call(sys.executable, "-m", "venv", "--without-pip", venv, cwd=tmp_path)
    package = next(dist.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    call(BIN / "pip", "--python", venv, "install", "--no-deps", package, cwd=tmp_path)
    # Borrows the libraries, which saves a gigabyte. A folder added in this way has its own .pth files
    # ignored, so the checkout stays out of reach.
    packages = Path(sysconfig.get_path("purelib", vars={"base": venv}))
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    inside = {"cwd": tmp_path, "PATH": f"{venv}/bin:{os.environ['PATH']}"}

    where = call(venv / "bin/python", "-c", "import serendip; print(serendip.__file__)", **inside)
    output = call(venv / "bin/serendip", "demo", **inside)

    assert Path(where.strip()).is_relative_to(venv)
    assert "f_measure" in output
    assert set(table(tmp_path / "serendip-demo", "recommendations").groupby("user_id").size()) == {20}
