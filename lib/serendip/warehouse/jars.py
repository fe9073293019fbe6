"""Finds Delta's jars for a local session: given by the user, kept from an earlier start, or from Maven."""

from pathlib import Path

import pyspark
from platformdirs import user_cache_path

from serendip.errors import SetupError

# The pin in setup.py. A cluster's environment has no delta-spark package to ask.
DELTA_VERSION = "4.4.1"

_NEEDED = ("delta-spark", "delta-storage")
# Only tables managed by Unity Catalog use these, and they bring in 80 MB of further jars.
_UNUSED = (
    "io.delta:delta-kernel-api",
    "io.delta:delta-kernel-defaults",
    "io.delta:delta-kernel-unitycatalog",
    "io.unitycatalog:unitycatalog-client",
    "io.unitycatalog:unitycatalog-hadoop",
)


def cache_folder() -> Path:
    return user_cache_path("serendip", ensure_exists=True)


def delta_coordinate() -> str:
    """The Maven coordinate that fits the pyspark in use."""
    spark = ".".join(pyspark.__version__.split(".")[:2])
    return f"io.delta:delta-spark_{spark}_2.13:{DELTA_VERSION}"


def local_jars(given: tuple[str, ...]) -> list[Path]:
    """The jars among the files and folders `given`, else those that Maven gave earlier, else none."""
    if not given:
        kept = sorted((_ivy_folder() / "jars").glob("*.jar"))
        return [] if _lacking(kept) else kept
    paths = [Path(path).expanduser().resolve() for path in given]
    jars = [jar for path in paths for jar in (sorted(path.glob("*.jar")) if path.is_dir() else [path])]
    if absent := [str(jar) for jar in jars if not jar.is_file()] or _lacking(jars):
        raise SetupError(
            f"spark.jars lacks {' and '.join(absent)}: point it at the delta-spark and delta-storage jars "
            f"of {delta_coordinate()}, or unset it to fetch them from Maven Central."
        )
    return jars


def maven_settings() -> dict[str, str]:
    """Makes Spark fetch the jars into Serendip's cache."""
    return {
        "spark.jars.packages": delta_coordinate(),
        "spark.jars.excludes": ",".join(_UNUSED),
        "spark.jars.ivy": str(_ivy_folder()),
    }


def _ivy_folder() -> Path:
    return cache_folder() / delta_coordinate().replace(":", "-")


def _lacking(jars: list[Path]) -> list[str]:
    return [name for name in _NEEDED if not any(name in jar.name for jar in jars)]
