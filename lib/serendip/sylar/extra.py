"""Checks for the libraries that a plain install leaves out."""

from importlib.util import find_spec

from serendip.errors import SetupError


def require(module: str, package: str) -> None:
    """Raises `SetupError` unless `module` can be imported."""
    if find_spec(module) is None:
        raise SetupError(
            f"This step needs {package}, which is not installed. Run pip install '.[sylar]' in Serendip's "
            "folder, and on a cluster install it on the executors too."
        )
