"""Uses the Spark session that is there, or starts a local one sized to the machine."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psutil
from pyspark.errors import PySparkRuntimeError
from pyspark.sql import SparkSession

from serendip.config import Settings
from serendip.config.settings import SparkSettings
from serendip.errors import SetupError
from serendip.warehouse import jars
from serendip.warehouse.java import java_version

if TYPE_CHECKING:
    from pyspark import SparkConf

_HOSTS = ("SPARK_REMOTE", "DATABRICKS_RUNTIME_VERSION")
_EXTENSIONS = "spark.sql.extensions"
# Delta's VACUUM starts this many tasks for a table of any size, and Spark's default is 10,000.
_LISTING_TASKS = "spark.sql.sources.parallelPartitionDiscovery.parallelism"
_DELTA = {
    _EXTENSIONS: "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
}


def spark_session(
    settings: Settings | None = None, *, small: bool = False, hive: bool = False
) -> SparkSession:
    """The active session, the one that `SPARK_REMOTE` or spark-submit sets up, or else a new local one.

    A `small` local session starts sooner and computes more slowly. With `hive` it keeps a catalog on disk.
    """
    catalog = {"spark.sql.catalogImplementation": "hive"} if hive else {}
    if not is_provided():
        return _local_session(_DELTA | catalog | _local_settings((settings or Settings()).spark, small))
    if is_submitted():
        return _submitted_session(_DELTA | catalog | {_LISTING_TASKS: "200"})
    return _session() or SparkSession.builder.getOrCreate()


def is_provided() -> bool:
    """Whether a notebook, a platform or spark-submit brings Spark."""
    return any(name in os.environ for name in (*_HOSTS, "PYSPARK_GATEWAY_PORT")) or _session() is not None


def _session() -> SparkSession | None:
    """This thread's session, or else the process's."""
    try:
        return SparkSession.active()
    except PySparkRuntimeError:
        return None


def is_submitted() -> bool:
    """Whether spark-submit started this process, and the session is still Serendip's to make."""
    hosted = any(name in os.environ for name in _HOSTS)
    return "PYSPARK_GATEWAY_PORT" in os.environ and not hosted and _session() is None


def spark_log() -> Path:
    """Where the latest local session wrote Spark's own log."""
    return jars.cache_folder() / "spark.log"


def local_size(wanted: SparkSettings) -> tuple[int, str]:
    """Cores and heap of a local session. The heap leaves room for a Python worker on each core."""
    cores = wanted.cores or (len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)
    megabytes = max(1024, min(1536 * cores, psutil.virtual_memory().total // 3 // 2**20))
    return cores, wanted.memory or f"{megabytes}m"


def _local_settings(wanted: SparkSettings, small: bool) -> dict[str, str]:
    cores, memory = local_size(wanted)
    class_path = os.pathsep.join(map(str, jars.local_jars(wanted.jars)))
    java_options = "-XX:+UseParallelGC -XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages"
    # The optimising compiler costs a short job more than it gives back.
    java_options += " -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m" if small else f" -Xms{memory}"
    return {
        "spark.app.name": "serendip",
        "spark.master": f"local[{cores}]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": memory,
        "spark.driver.extraJavaOptions": java_options,
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": str(cores if small else 96 * cores),
        "spark.sql.execution.arrow.maxRecordsPerBatch": "100000",
        # Hash tables over small partitions stay in the processor's cache.
        "spark.sql.adaptive.advisoryPartitionSizeInBytes": "16m",
        "spark.sql.files.maxPartitionBytes": "64m",
        "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
        # Quicker than TCP, which on some kernels stalls for good once both directions are full.
        "spark.python.unix.domain.socket.enabled": "true",
        "spark.python.unix.domain.socket.dir": "/tmp",
        "spark.python.factory.idleWorkerMaxPoolSize": str(cores),
        # Otherwise one stage's shuffle files stay on the disk until some later garbage collection.
        "spark.sql.classic.shuffleDependency.fileCleanup.enabled": "true",
        "spark.shuffle.checksum.enabled": "false",
        "spark.databricks.delta.snapshotPartitions": "1",
        _LISTING_TASKS: str(4 * cores),
        "spark.sql.sources.parallelPartitionDiscovery.threshold": "10000",
        "spark.python.sql.dataFrameDebugging.enabled": "false",
        **({"spark.driver.extraClassPath": class_path} if class_path else jars.maven_settings()),
        **{key: str(value) for key, value in wanted.conf.items()},
    }


def _local_session(settings: dict[str, str]) -> SparkSession:
    from pyspark import SparkConf, SparkContext
    from pyspark.java_gateway import launch_gateway

    java_version()
    if os.environ.setdefault("PYSPARK_PYTHON", sys.executable) == sys.executable:
        settings = {"spark.python.daemon.module": "serendip.stages.daemon"} | settings
    conf = SparkConf(loadDefaults=False).setAll(list(settings.items()))
    spark_log().unlink(missing_ok=True)
    with spark_log().open("ab") as log:
        try:
            gateway = launch_gateway(conf, popen_kwargs={"stdout": log, "stderr": log})
        except PySparkRuntimeError:
            raise _start_failure(fetching="spark.jars.ivy" in settings) from None
    SparkContext(conf=conf, gateway=gateway)
    return SparkSession.builder.getOrCreate()


def _start_failure(fetching: bool) -> SetupError:
    if fetching and b"unresolved dependency" in spark_log().read_bytes():
        return SetupError(
            f"Spark could not fetch {jars.delta_coordinate()} from Maven Central: check the network, or "
            "give a folder with the delta-spark and delta-storage jars as --set spark.jars=FOLDER."
        )
    return SetupError(f"Spark did not start: see {spark_log()}, and check spark.memory and spark.conf.")


def _submitted_session(defaults: dict[str, str]) -> SparkSession:
    """Adds Delta to what spark-submit was given, and overrides none of it."""
    from pyspark import SparkContext

    conf = submitted_conf()
    jvm: Any = SparkContext._jvm
    if not jvm.org.apache.spark.util.Utils.classIsLoadable(_DELTA[_EXTENSIONS]):
        raise SetupError(
            "Delta's jars are not on Spark's class path: "
            f"give spark-submit --packages {jars.delta_coordinate()}."
        )
    extensions = [*(conf.get(_EXTENSIONS) or "").replace(",", " ").split(), _DELTA[_EXTENSIONS]]
    conf.set(_EXTENSIONS, ",".join(dict.fromkeys(extensions)))
    for key, value in defaults.items():
        conf.setIfMissing(key, value)
    return SparkSession.builder.config(conf=conf).getOrCreate()


def submitted_conf() -> "SparkConf":
    """What spark-submit was given. Reading it asks the cluster for nothing."""
    from pyspark import SparkConf, SparkContext

    SparkContext._ensure_initialized()
    return SparkConf()
