"""Starts Serendip and Spark's servers as separate processes, as a deployment does."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pyspark
from deltalake import DeltaTable

from new_york import BOTH_DISCOVERYS, CHECKINS, SIMILARITY, assert_reference_lists, assert_reference_metrics

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
SPARK_BIN = Path(pyspark.__file__).parent / "bin"
PAPER = ROOT / "conf/paper.toml"
ALPHA = 3
PATIENCE = 900

QUICK_JVM = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m"
SMALL_SPARK = {
    "spark.ui.enabled": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.memory": "3g",
    "spark.driver.extraJavaOptions": QUICK_JVM,
    "spark.executor.extraJavaOptions": QUICK_JVM,
    "spark.sql.shuffle.partitions": "2",
    "spark.sql.sources.parallelPartitionDiscovery.parallelism": "2",
    "spark.databricks.delta.snapshotPartitions": "1",
}


def environment(**more):
    """Loopback only, and none of the Spark or Serendip set-up of whoever runs the tests."""
    theirs = ("SPARK_", "PYSPARK_", "SERENDIP_", "AIRFLOW", "DATABRICKS_", "PYTHONPATH")
    kept = {key: value for key, value in os.environ.items() if not key.startswith(theirs)}
    return kept | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "SPARK_LOCAL_IP": "127.0.0.1"} | more


def call(*command, cwd, succeeds=True, **env):
    """Runs `command` to its end, and returns what it printed."""
    with running(*command, cwd=cwd, **env) as process:
        output, _ = process.communicate(timeout=PATIENCE)
    assert (process.returncode == 0) == succeeds, output[-8000:]
    return output


@contextmanager
def running(*command, cwd, output=subprocess.PIPE, **env):
    """A process that does not outlive the context, and neither do its descendants."""
    options = {"stdout": output, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(list(map(str, command)), cwd=cwd, env=environment(**env), **options) as process:
        try:
            yield process
        finally:
            kill(process)


@contextmanager
def server(*command, log, ready, **env):
    """`running`, from the moment that the text `ready` is in its `log`."""
    with log.open("w") as output, running(*command, cwd=log.parent, output=output, **env) as process:
        wait_for(lambda: ready in log.read_text(), process, log)
        yield process


def wait_for(condition, process, log):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert process.poll() is None, log.read_text()[-8000:]
        assert time.monotonic() < deadline, log.read_text()[-8000:]
        time.sleep(0.1)


def kill(process):
    if process.poll() is None:
        for member in (process, *psutil.Process(process.pid).children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                member.kill()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def conf_options(settings):
    return [part for key, value in settings.items() for part in ("--conf", f"{key}={value}")]


def events(output, kind):
    found = (json.loads(line) for line in output.splitlines() if line.startswith('{"time"'))
    return [event for event in found if event["kind"] == kind]


def table(warehouse, name):
    """Read by delta-rs, which shares no code with the writer."""
    return DeltaTable(warehouse / name).to_pyarrow_dataset().to_table().to_pandas()


def new_york_inputs(reference):
    return ["--checkins", f"{reference}/{CHECKINS}"]


def new_york_settings(reference, config=PAPER):
    similarity = f"similarity.table={reference}/{SIMILARITY}"
    return ["--config", str(config), "--set", f"alpha={ALPHA}", "--set", similarity, *BOTH_DISCOVERYS]


def assert_new_york(warehouse, reference):
    assert_reference_lists(table(warehouse, "evaluation_lists"), reference, ALPHA)
    assert_reference_metrics(table(warehouse, "metrics"), reference, ALPHA)
