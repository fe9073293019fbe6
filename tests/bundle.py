"""Reads the Databricks bundle."""

from pathlib import Path

import yaml

FOLDER = Path(__file__).parents[1] / "conf/databricks"
BUNDLE = yaml.safe_load((FOLDER / "databricks.yml").read_text())
JOB = yaml.safe_load((FOLDER / "serendip.job.yml").read_text())["resources"]["jobs"]["serendip"]


def task_arguments(*, schema, checkins, run_id):
    """Each task's command line, with the references filled in as Databricks fills them."""
    values = {
        "${var.schema}": schema,
        "${var.checkins}": checkins,
        "${var.config}": BUNDLE["variables"]["config"]["default"],
        "{{job.run_id}}": run_id,
    }

    def filled(parameter):
        for reference, value in values.items():
            parameter = parameter.replace(reference, value)
        return parameter

    return {
        task["task_key"]: list(map(filled, task["python_wheel_task"]["parameters"])) for task in JOB["tasks"]
    }
