"""Serendip's nightly runs: one spark-submit for each stage, side by side where the stages allow.

The DAG `serendip` recommends places, and `sylar` makes playlists. Each exists if the config has its inputs.
"""

import os
import tomllib
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path

from airflow.providers.apache.spark.operators.spark_submit import SparkSubmitOperator
from airflow.sdk import DAG

from serendip.stages.registry import CONTENT_STAGES, NIGHTLY, Stage, upstream

CONFIG_FILE = Path(os.environ.get("SERENDIP_DAG_CONFIG", Path(__file__).with_name("serendip.toml")))
CONFIG = tomllib.loads(CONFIG_FILE.read_text(encoding="utf-8"))

# A run that is triggered by hand may have no logical date.
AS_OF = "{{ (dag_run.logical_date or dag_run.run_after).isoformat() }}"
SHARED = ["--run-id", "{{ run_id }}", "--set", f"as_of={AS_OF}", "--log-format", "json", *CONFIG["options"]]


def checkin_command(stage: Stage) -> list[str]:
    """An optional stage goes through `run`, which leaves it out where its own command would fail."""
    if stage.optional:
        return ["run", "--skip", ",".join(name for name in NIGHTLY if name != stage.name)]
    return [stage.name] if stage.reads else [stage.name, *CONFIG["inputs"]]


def content_command(stage: Stage) -> list[str]:
    """`run` leaves out a stage that is up to date, or whose input is not given."""
    return ["sylar", "run", "--only", stage.short_name, *CONFIG["sylar_inputs"]]


def nightly(
    name: str, description: str, stages: dict[str, Stage], command: Callable[[Stage], list[str]]
) -> DAG:
    with DAG(
        name,
        description=description,
        schedule=CONFIG["schedule"],
        start_date=CONFIG["start_date"],
        catchup=False,
        max_active_runs=1,
        default_args={
            "retries": CONFIG["retries"],
            "retry_delay": timedelta(minutes=CONFIG["retry_minutes"]),
        },
    ) as dag:
        tasks: dict[str, SparkSubmitOperator] = {}
        for stage in stages.values():
            job, *arguments = command(stage)
            tasks[stage.name] = SparkSubmitOperator(
                task_id=stage.short_name,
                name=f"{name}-{stage.short_name}",
                doc=stage.summary,
                application=f"{CONFIG['jobs']}/{job}.py",
                application_args=[*arguments, *SHARED],
                **CONFIG["operator"],
            )
            tasks[stage.name].set_upstream([tasks[earlier] for earlier in upstream(stage, stages)])
    return dag


if "inputs" in CONFIG:
    serendip = nightly(
        "serendip", "Places that people would not have found themselves.", NIGHTLY, checkin_command
    )
if "sylar_inputs" in CONFIG:
    sylar = nightly(
        "sylar", "Playlists of news and music for a place or a route.", CONTENT_STAGES, content_command
    )
