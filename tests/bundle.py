"""Reads the Databricks bundle."""

import re
from pathlib import Path

import yaml

FOLDER = Path(__file__).parents[1] / "conf/databricks"
BUNDLE = yaml.safe_load((FOLDER / "databricks.yml").read_text())
JOBS = {
    name: job
    for file in BUNDLE["include"]
    for name, job in yaml.safe_load((FOLDER / file).read_text())["resources"]["jobs"].items()
}


def task_arguments(job="serendip", *, run_id, **variables):
    """Each task's command line, with the references filled in as Databricks fills them."""
    values = {name: variable.get("default") for name, variable in BUNDLE["variables"].items()} | variables

    def filled(parameter):
        parameter = parameter.replace("{{job.run_id}}", run_id)
        return re.sub(r"\$\{var\.(\w+)}", lambda match: str(values[match[1]]), parameter)

    return {
        task["task_key"]: list(map(filled, task["python_wheel_task"]["parameters"]))
        for task in JOBS[job]["tasks"]
    }
