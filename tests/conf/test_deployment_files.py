import re
import tomllib
from importlib.metadata import entry_points, version

import pytest
from databricks.bundles.jobs import Job
from typer.main import get_command

from bundle import BUNDLE, JOBS, task_arguments
from deployment import ROOT
from serendip.cli import app
from serendip.config import load_settings
from serendip.stages.registry import CONTENT_STAGES, NIGHTLY, STAGES, upstream
from serendip.warehouse.jars import DELTA_VERSION, delta_coordinate

ARGUMENTS = task_arguments(schema="main.places", checkins="/Volumes/main/places/input", run_id="7")


@pytest.mark.parametrize(("job", "stages"), [("serendip", NIGHTLY), ("sylar", CONTENT_STAGES)])
def test_a_job_fits_databricks_models_and_follows_the_registry(job, stages):
    assert Job.from_dict(JOBS[job]).as_dict() == JOBS[job]
    after = {
        task["task_key"]: [one["task_key"] for one in task.get("depends_on", [])]
        for task in JOBS[job]["tasks"]
    }
    assert after == {
        stage.short_name: [stages[name].short_name for name in upstream(stage, stages)]
        for stage in stages.values()
    }


def test_sylars_tasks_run_one_stage_each_with_its_extra_installed():
    run = get_command(app).commands["sylar"].commands["run"]
    given = {
        "documents": "articles",
        "tracks": "music",
        "listeners": "routes",
        "schema": "a.b",
        "run_id": "7",
    }
    for name, (_, _, *arguments) in task_arguments("sylar", **given).items():
        assert run.make_context("run", arguments).params.items() >= (given | {"only": name}).items()
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert JOBS["sylar"]["environments"][0]["spec"]["dependencies"][2:] == extras["sylar"]


@pytest.mark.parametrize("name", NIGHTLY)
def test_a_task_runs_its_own_stage_alone(name):
    command, *arguments = ARGUMENTS[name]
    options = get_command(app).commands[command].make_context(command, arguments).params
    ran = set(NIGHTLY) - set(options["skip"].split(",")) if STAGES[name].optional else {command}
    assert ran == {name}
    assert (options["schema"], options["run_id"]) == ("main.places", "7")
    assert bool(options.get("checkins")) == (not STAGES[name].reads)


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_the_tasks_name_an_entry_point_and_an_environment_that_exist(job):
    for task in job["tasks"]:
        wheel = task["python_wheel_task"]
        (script,) = entry_points(group="console_scripts", name=wheel["entry_point"])
        assert script.dist.name == wheel["package_name"]
        assert task["environment_key"] in [one["environment_key"] for one in job["environments"]]


@pytest.mark.parametrize("target", ["dev", "prod"])
def test_a_target_gives_every_variable_a_value(target):
    used = set(re.findall(r"\$\{var\.(\w+)}", str(JOBS)))
    defaults = {name for name, variable in BUNDLE["variables"].items() if "default" in variable}
    assert used == set(BUNDLE["variables"]) == defaults | set(BUNDLE["targets"][target]["variables"])


def test_every_stage_has_a_job_script():
    for name in ("run", "sylar", *STAGES):
        assert f'main(["{name}", *sys.argv[1:]])' in (ROOT / f"jobs/{name}.py").read_text()


def test_delta_has_one_version_everywhere():
    dag = tomllib.loads((ROOT / "conf/airflow/serendip.toml").read_text())
    assert version("delta-spark") == DELTA_VERSION
    assert dag["operator"]["packages"] == delta_coordinate()


def test_the_cluster_config_changes_no_result():
    assert load_settings(ROOT / "conf/cluster.toml").model_fields_set == {"scoring"}
