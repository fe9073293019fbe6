"""The Python daemon of a local session: Spark's own, readied so that workers and tasks start at once."""

import gc
import sys
from importlib import import_module

if __name__ == "__main__":
    # Spark puts its archives first. From them pyspark is compiled at each start, and indexed for each task.
    sys.path = sorted(
        (path for path in sys.path if not path.endswith(".jar")), key=lambda path: ".zip" in path
    )
    sys.path_importer_cache.clear()
    for module in (
        "pyspark.worker",
        "serendip.evaluation.study",
        "serendip.sources",
        "serendip.models.plus",
    ):
        import_module(module)
    # A worker collects its garbage after every task.
    gc.freeze()
    import_module("pyspark.daemon").manager()
