"""What `doctor` checks, each by really doing it."""

import platform
from collections.abc import Callable
from functools import partial

from pyspark.errors import PySparkException

from serendip import __version__
from serendip.config import Settings
from serendip.errors import SetupError
from serendip.graph.vectors import category_similarity
from serendip.stages.runner import new_run_id
from serendip.warehouse.base import Warehouse
from serendip.warehouse.java import java_version
from serendip.warehouse.session import is_provided
from serendip.warehouse.tables import TABLES


def checks(warehouse: Warehouse, settings: Settings) -> list[tuple[str, Callable[[], str]]]:
    """Each check returns what it found, or raises a `SerendipError` that says what to do."""
    return [
        ("Serendip", lambda: f"{__version__} on Python {platform.python_version()}"),
        ("Java", lambda: "not needed, for Spark is provided" if is_provided() else str(java_version())),
        ("Spark", lambda: f"{warehouse.spark.version}, with Delta"),
        ("Executors", partial(_executors, warehouse)),
        ("Vectors", partial(_vectors, settings)),
        ("Warehouse", partial(_warehouse, warehouse)),
    ]


def _executors(warehouse: Warehouse) -> str:
    def version_there(batches):  # type: ignore[no-untyped-def]
        import pyarrow as pa

        import serendip.scoring.recommending

        for _ in batches:
            yield pa.record_batch({"version": [serendip.__version__]})

    advice = "Install this Serendip in the executors' Python, or point PYSPARK_PYTHON at one that has it."
    try:
        (row,) = (
            warehouse.spark.range(1, numPartitions=1).mapInArrow(version_there, "version string").collect()
        )
    except PySparkException:
        raise SetupError(f"They cannot import Serendip. {advice}") from None
    if row.version != __version__:
        raise SetupError(f"They have Serendip {row.version}. {advice}")
    return "they run Serendip's kernels"


def _vectors(settings: Settings) -> str:
    matrix, _ = category_similarity(["Coffee Shop", "Café"], settings.similarity.model)
    return f"{settings.similarity.model or 'packaged'}; Coffee Shop and Café score {matrix[0, 1]:.2f}"


def _warehouse(warehouse: Warehouse) -> str:
    with warehouse.opened(exclusive=False, on_wait=lambda: None), warehouse.scratch(new_run_id()) as keep:
        keep(warehouse.spark.range(1)).collect()
    present = sum(warehouse.state(table) is not None for table in TABLES)
    return f"{warehouse.location} can be written, and holds {present} of the {len(TABLES)} tables"
