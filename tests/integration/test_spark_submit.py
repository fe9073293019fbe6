import re
import sys
import time
from contextlib import ExitStack

import psutil
import pytest

import road_trip
from commands import serendip
from deployment import (
    PAPER,
    PATIENCE,
    QUICK_JVM,
    ROOT,
    SMALL_SPARK,
    SPARK_BIN,
    assert_new_york,
    call,
    conf_options,
    events,
    free_port,
    kill,
    new_york_inputs,
    new_york_settings,
    running,
    server,
    table,
    wait_for,
)
from serendip.warehouse.jars import delta_coordinate

pytestmark = pytest.mark.integration

DAEMON = {"SPARK_DAEMON_JAVA_OPTS": f"{QUICK_JVM} -Dspark.master.rest.enabled=false"}
ON_LOOPBACK = ["--host", "127.0.0.1", "--webui-port", "0"]


@pytest.fixture
def cluster(tmp_path):
    """A standalone master's address, and its two workers."""
    port = free_port()
    address = f"spark://127.0.0.1:{port}"
    master = [SPARK_BIN / "spark-class", "org.apache.spark.deploy.master.Master", *ON_LOOPBACK]
    worker = [SPARK_BIN / "spark-class", "org.apache.spark.deploy.worker.Worker", *ON_LOOPBACK]
    with ExitStack() as stack:

        def start(name, ready, *command):
            return stack.enter_context(server(*command, log=tmp_path / f"{name}.log", ready=ready, **DAEMON))

        start("master", "ALIVE", *master, "--port", port)
        workers = [
            start(
                name, "Successfully registered", *worker, "-c", 1, "-m", "2g", "-d", tmp_path / name, address
            )
            for name in ("worker0", "worker1")
        ]
        yield address, workers


def frozen_in_a_task(worker, log):
    """Stops the worker's executor, and lets it go on unless the driver is waiting for a task there."""
    # The script that started the worker may have left a dead shell among its children.
    (executor,) = (child for child in psutil.Process(worker.pid).children() if child.name() == "java")
    number = executor.cmdline()[executor.cmdline().index("--executor-id") + 1]
    executor.suspend()
    # A result that was already on its way must reach the log first.
    time.sleep(1)
    text = log.read_text()
    started = re.findall(rf"Starting task .*\(TID (\d+)\) .*executor {number},", text)
    is_busy = bool(started) and not re.search(rf"Finished task .*\(TID {started[-1]}\)", text)
    if not is_busy:
        executor.resume()
    return is_busy


def test_new_york_on_a_cluster_that_loses_a_worker(reference, cluster, dist, delta_jars, tmp_path):
    """Driver and executors have only what `make dist` built, and the config is known only by its name."""
    address, workers = cluster
    warehouse, log = tmp_path / "warehouse", tmp_path / "driver.log"
    submit = [
        *(SPARK_BIN / "spark-submit", "--master", address, "--executor-memory", "2g"),
        *conf_options(SMALL_SPARK),
        *("--jars", delta_jars, "--files", PAPER, "--py-files", dist / "serendip.zip"),
        *("--archives", f"{dist}/environment.tar.gz#environment"),
    ]
    pythons = {
        "PYSPARK_DRIVER_PYTHON": str(ROOT / ".venvs/packed/bin/python"),
        "PYSPARK_PYTHON": "./environment/bin/python",
    }
    options = [*new_york_inputs(reference), *new_york_settings(reference, PAPER.name), "--log-format", "json"]
    command = [*submit, ROOT / "jobs/run.py", *options, "--warehouse", warehouse, "--skip", "covisits"]

    def is_evaluating():
        whole_lines = log.read_text().rpartition("\n")[0]
        return any(event["stage"] == "evaluate" for event in events(whole_lines, "started"))

    with log.open("w") as output, running(*command, cwd=tmp_path, output=output, **pythons) as driver:
        wait_for(is_evaluating, driver, log)
        wait_for(lambda: frozen_in_a_task(workers[0], log), driver, log)
        kill(workers[0])
        driver.wait(PATIENCE)

    assert driver.returncode == 0, log.read_text()[-8000:]
    assert re.search("Lost task|failed because while it was being computed", log.read_text())
    assert_new_york(warehouse, reference)
    assert len(table(warehouse, "neighbourhoods")) == 134_396


def test_a_road_trip_has_local_stories_and_the_same_on_a_cluster(
    spark, reference, cluster, delta_jars, tmp_path
):
    pytest.importorskip("en_core_web_sm")
    inputs = road_trip.write_inputs(reference, tmp_path)
    serendip("sylar run", *inputs, "--warehouse", tmp_path / "alone")
    playlist, articles = (
        table(tmp_path / "alone", "playlists").sort_values("rank"),
        road_trip.articles(reference),
    )
    assert len(playlist) == 12
    assert max(road_trip.km_off_route(articles[doc]) for doc in playlist.doc_id) < 50
    assert playlist.km.is_monotonic_increasing
    assert playlist.reason.str.contains("chosen by tags").all()

    submit = [
        SPARK_BIN / "spark-submit",
        "--master",
        cluster[0],
        *conf_options(SMALL_SPARK),
        "--jars",
        delta_jars,
    ]
    job = [ROOT / "jobs/sylar.py", "run", *inputs, "--warehouse", tmp_path / "together"]
    call(*submit, *job, cwd=tmp_path, PYSPARK_PYTHON=sys.executable)
    assert (
        table(tmp_path / "together", "playlists").sort_values("rank").values.tolist()
        == playlist.values.tolist()
    )


def test_the_zip_carries_the_vectors(dist, tmp_path):
    script = (
        "from serendip.graph import vectors; "
        "print(vectors.__file__, vectors.category_similarity(['Coffee Shop', 'Café'])[0][0, 1])"
    )
    python = ROOT / ".venvs/packed/bin/python"
    file, similarity = call(python, "-c", script, cwd=tmp_path, PYTHONPATH=f"{dist}/serendip.zip").split()
    assert "serendip.zip" in file
    assert float(similarity) == pytest.approx(0.66, abs=0.02)


def test_missing_jars_are_one_sentence(small_city, tmp_path):
    submit = [SPARK_BIN / "spark-submit", *conf_options(SMALL_SPARK), ROOT / "jobs/ingest.py"]
    output = call(*submit, "--checkins", small_city, cwd=tmp_path, succeeds=False)
    assert f"give spark-submit --packages {delta_coordinate()}." in output
    assert "Traceback" not in output
    assert "\tat " not in output
