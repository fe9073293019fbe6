import json

import pytest

from deployment import ROOT, SMALL_SPARK, assert_new_york, call, new_york_inputs, new_york_settings, table
from serendip.stages.registry import NIGHTLY, upstream

pytestmark = pytest.mark.integration

AIRFLOW = ROOT / ".venvs/airflow/bin"
DAGS = ROOT / "conf/airflow"
NIGHT = "2024-05-01T02:00:00+00:00"
DESCRIBE = """
import json
import serendip_dag
dag = serendip_dag.tasks["ingest"].dag
tasks = {task.task_id: [sorted(task.upstream_task_ids), task.retries] for task in dag.tasks}
print(json.dumps({"schedule": dag.schedule, "tasks": tasks}))
"""


@pytest.fixture
def airflow(tmp_path):
    """The environment of a new Airflow that reports to nobody."""
    return {
        "AIRFLOW_HOME": str(tmp_path / "airflow"),
        "AIRFLOW__CORE__DAGS_FOLDER": str(DAGS),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "AIRFLOW__USAGE_DATA_COLLECTION__ENABLED": "false",
        "SCARF_ANALYTICS": "false",
        "AIRFLOW_CONN_SPARK_DEFAULT": json.dumps({"conn_type": "spark", "host": "local[2]"}),
    }


def test_the_shipped_dag_follows_the_registry(airflow, tmp_path):
    output = call(AIRFLOW / "python", "-c", DESCRIBE, cwd=tmp_path, PYTHONPATH=str(DAGS), **airflow)
    assert json.loads(output.splitlines()[-1]) == {
        "schedule": "0 2 * * *",
        "tasks": {name: [sorted(upstream(stage, NIGHTLY)), 2] for name, stage in NIGHTLY.items()},
    }


def test_new_york_through_the_dag(reference, airflow, delta_jars, tmp_path):
    warehouse, config = tmp_path / "warehouse", tmp_path / "dag.toml"
    values = {
        "schedule": "0 2 * * *",
        "retries": 0,
        "retry_minutes": 0,
        "jobs": str(ROOT / "jobs"),
        "inputs": new_york_inputs(reference),
        "options": ["--warehouse", str(warehouse), *new_york_settings(reference)],
        "operator.jars": delta_jars,
        **{f'operator.conf."{key}"': value for key, value in SMALL_SPARK.items()},
    }
    lines = [f"{key} = {json.dumps(value)}" for key, value in values.items()]
    config.write_text("\n".join(["start_date = 2024-01-01T00:00:00Z", *lines]))
    airflow["SERENDIP_DAG_CONFIG"] = str(config)

    call(AIRFLOW / "airflow", "db", "migrate", cwd=tmp_path, **airflow)
    output = call(AIRFLOW / "airflow", "dags", "test", "serendip", NIGHT, cwd=tmp_path, **airflow)

    assert_new_york(warehouse, reference)
    runs = table(warehouse, "runs")
    assert sorted(runs["stage"]) == sorted(NIGHTLY)
    (run_id,) = set(runs["run_id"])
    assert run_id.startswith("manual__")
    assert output.count(f"--set as_of={NIGHT}") >= len(NIGHTLY)
