import json

import pytest

from deployment import ROOT, SMALL_SPARK, assert_new_york, call, new_york_inputs, new_york_settings, table
from serendip.stages.registry import CONTENT_STAGES, NIGHTLY, upstream
from serendip.synthetic.content import write_content

pytestmark = pytest.mark.integration

AIRFLOW = ROOT / ".venvs/airflow/bin"
DAGS = ROOT / "conf/airflow"
NIGHT = "2024-05-01T02:00:00+00:00"
DESCRIBE = """
import json
import serendip_dag
for dag in (serendip_dag.serendip, serendip_dag.sylar):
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


def test_the_shipped_dags_follow_the_registry(airflow, tmp_path):
    output = call(AIRFLOW / "python", "-c", DESCRIBE, cwd=tmp_path, PYTHONPATH=str(DAGS), **airflow)
    for line, stages in zip(output.splitlines()[-2:], (NIGHTLY, CONTENT_STAGES), strict=True):
        tasks = {
            stage.short_name: [sorted(stages[name].short_name for name in upstream(stage, stages)), 2]
            for stage in stages.values()
        }
        assert json.loads(line) == {"schedule": "0 2 * * *", "tasks": tasks}


@pytest.fixture
def run_dag(airflow, delta_jars, tmp_path):
    def run(dag, **more):
        values = {
            "schedule": "0 2 * * *",
            "retries": 0,
            "retry_minutes": 0,
            "jobs": str(ROOT / "jobs"),
            **more,
            "operator.jars": delta_jars,
            **{f'operator.conf."{key}"': value for key, value in SMALL_SPARK.items()},
        }
        lines = [f"{key} = {json.dumps(value)}" for key, value in values.items()]
        (tmp_path / "dag.toml").write_text("\n".join(["start_date = 2024-01-01T00:00:00Z", *lines]))
        airflow["SERENDIP_DAG_CONFIG"] = str(tmp_path / "dag.toml")
        call(AIRFLOW / "airflow", "db", "migrate", cwd=tmp_path, **airflow)
        return call(AIRFLOW / "airflow", "dags", "test", dag, NIGHT, cwd=tmp_path, **airflow)

    return run


def test_playlists_through_the_dag(run_dag, tmp_path):
    pytest.importorskip("en_core_web_sm")
    warehouse, given = tmp_path / "warehouse", write_content(tmp_path, documents=120, tracks=6, listeners=2)
    inputs = [f"--{name}={given[name]}" for name in ("documents", "tracks", "listeners")]
    run_dag("sylar", sylar_inputs=inputs, options=["--warehouse", str(warehouse)])
    assert table(warehouse, "playlists").user_id.nunique() == 5
    assert table(warehouse, "runs").stage.is_unique
    assert (warehouse / "report.html").exists()


def test_new_york_through_the_dag(reference, run_dag, tmp_path):
    warehouse = tmp_path / "warehouse"
    options = ["--warehouse", str(warehouse), *new_york_settings(reference)]
    output = run_dag("serendip", inputs=new_york_inputs(reference), options=options)

    assert_new_york(warehouse, reference)
    runs = table(warehouse, "runs")
    assert sorted(runs["stage"]) == sorted(NIGHTLY)
    (run_id,) = set(runs["run_id"])
    assert run_id.startswith("manual__")
    assert output.count(f"--set as_of={NIGHT}") >= len(NIGHTLY)
