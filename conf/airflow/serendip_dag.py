"""Serendip's nightly run: one spark-submit for each stage, side by side where the stages allow."""

import os
import tomllib
from datetime import timedelta
from pathlib import Path

from airflow.providers.apache.spark.operators.spark_submit import SparkSubmitOperator
from airflow.sdk import DAG

from serendip.stages.registry import NIGHTLY, Stage, upstream

CONFIG_FILE = Path(os.environ.get("SERENDIP_DAG_CONFIG", Path(__file__).with_name("serendip.toml")))
CONFIG = tomllib.loads(CONFIG_FILE.read_text(encoding="utf-8"))

# A run that is triggered by hand may have no logical date.
AS_OF = "{{ (dag_run.logical_date or dag_run.run_after).isoformat() }}"
SHARED = ["--run-id", "{{ run_id }}", "--set", f"as_of={AS_OF}", "--log-format", "json", *CONFIG["options"]]


def command(stage: Stage) -> list[str]:
    """An optional stage goes through `run`, which leaves it out where its own command would fail."""
    if stage.optional:
        return ["run", "--skip", ",".join(name for name in NIGHTLY if name != stage.name)]
    return [stage.name] if stage.reads else [stage.name, *CONFIG["inputs"]]


def task(stage: Stage) -> SparkSubmitOperator:
    job, *arguments = command(stage)
    return SparkSubmitOperator(
        task_id=stage.name,
        name=f"serendip-{stage.name}",
        doc=stage.summary,
        application=f"{CONFIG['jobs']}/{job}.py",
        application_args=[*arguments, *SHARED],
        **CONFIG["operator"],
    )


with DAG(
    "serendip",
    description="Recommends places that people will like and would not have found themselves.",
    schedule=CONFIG["schedule"],
    start_date=CONFIG["start_date"],
    catchup=False,
    max_active_runs=1,
    default_args={"retries": CONFIG["retries"], "retry_delay": timedelta(minutes=CONFIG["retry_minutes"])},
):
    tasks = {name: task(stage) for name, stage in NIGHTLY.items()}
    for name, stage in NIGHTLY.items():
        tasks[name].set_upstream([tasks[earlier] for earlier in upstream(stage, tasks)])
