"""Spark Connect stands in for Databricks serverless, and Hadoop's viewfs for an object store."""

import json
import shutil
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow.parquet as pq
import pytest

from bundle import task_arguments
from deployment import (
    BIN,
    PAPER,
    SMALL_SPARK,
    SPARK_BIN,
    assert_new_york,
    call,
    conf_options,
    events,
    free_port,
    new_york_inputs,
    new_york_settings,
    server,
    table,
)
from new_york import CHECKINS, SIMILARITY
from serendip.stages.registry import NIGHTLY
from serendip.synthetic.content import write_content

pytestmark = pytest.mark.integration

STORE = "viewfs://store/bucket"
PERSON = "person-7f3a9c"


class Connect(NamedTuple):
    """`folder / "bucket"` is what the server sees as `STORE`."""

    address: str
    folder: Path

    def serendip(self, *arguments, succeeds=True):
        client = self.folder / "client"
        return call(BIN / "serendip", *arguments, cwd=client, succeeds=succeeds, SPARK_REMOTE=self.address)


@pytest.fixture(scope="module")
def connect(tmp_path_factory, delta_jars):
    folder, port = tmp_path_factory.mktemp("connect"), free_port()
    for name in ("bucket", "client"):
        (folder / name).mkdir()
    settings = SMALL_SPARK | {
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.hadoop.fs.viewfs.mounttable.store.link./bucket": (folder / "bucket").as_uri(),
    }
    command = [
        *(SPARK_BIN / "spark-submit", "--master", "local[2]", *conf_options(settings)),
        *("--driver-class-path", delta_jars.replace(",", ":")),
        *("--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"),
    ]
    with server(*command, log=folder / "server.log", ready="Spark Connect server started"):
        yield Connect(f"sc://127.0.0.1:{port}", folder)


@pytest.fixture(scope="module")
def days(connect, small_city):
    """The names in the store of a city's check-ins, and of those that came afterwards."""
    rows = pd.read_csv(small_city).replace({"user_id": {"u1": PERSON}})
    rows[:-200].to_csv(connect.folder / "bucket/earlier.csv", index=False)
    rows[-200:].to_csv(connect.folder / "bucket/later.csv", index=False)
    return f"{STORE}/earlier.csv", f"{STORE}/later.csv"


def test_new_york_with_every_path_a_uri(reference, connect):
    bucket = connect.folder / "bucket"
    for name in (CHECKINS, SIMILARITY):
        (bucket / name).parent.mkdir(parents=True)
        shutil.copy(reference / name, bucket / name)
    shutil.copy(PAPER, bucket)
    options = [*new_york_inputs(STORE), *new_york_settings(STORE, f"{STORE}/{PAPER.name}")]
    skipped = "incidence,covisits,neighbourhoods,recommend"
    connect.serendip("run", *options, "--warehouse", f"{STORE}/new_york", "--skip", skipped)
    assert_new_york(bucket / "new_york", reference)


def test_a_missing_config_is_one_sentence(connect):
    output = connect.serendip("status", "--config", f"{STORE}/absent.toml", succeeds=False)
    assert f"Cannot read the config file {STORE}/absent.toml: there is no such file." in output


def test_the_bundles_tasks_and_upkeep_in_a_schema(connect, days):
    schema = "spark_catalog.nightly"
    for arguments in task_arguments(schema=schema, checkins=days[0], run_id="first").values():
        connect.serendip(*arguments)
    warehouse = connect.folder / "spark-warehouse/nightly.db"
    assert sorted(table(warehouse, "runs").query("run_id == 'first'")["stage"]) == sorted(
        NIGHTLY.keys() - {"report"}
    )
    check_upkeep(connect, ["--schema", schema], warehouse, days[1])


def test_upkeep_under_a_uri(connect, days):
    where = ["--warehouse", f"{STORE}/nightly"]
    connect.serendip("run", "--checkins", days[0], "--run-id", "first", "--skip", "evaluate", *where)
    check_upkeep(connect, where, connect.folder / "bucket/nightly", days[1])


def check_upkeep(connect, where, warehouse, later):
    """Takes a warehouse that the run `first` made through append, status, rollback, lookups and forget."""

    def lists():
        return table(warehouse, "recommendations").sort_values(["user_id", "rank"], ignore_index=True)

    first_lists, first_count = lists(), len(table(warehouse, "checkins"))
    appending = ["run", "--append", "--checkins", later, "--run-id", "second", "--log-format", "json"]
    output = connect.serendip(*appending, "--skip", "covisits,neighbourhoods,evaluate", *where)
    assert "recommend" in [event["stage"] for event in events(output, "finished")]
    assert len(table(warehouse, "checkins")) == first_count + 200
    assert not lists().equals(first_lists)
    assert "second" in connect.serendip("status", *where)

    connect.serendip("rollback", "--to", "first", *where)
    assert lists().equals(first_lists)
    assert "20 places" in connect.serendip("explain", "--user", PERSON, *where)
    exported = connect.folder / f"{warehouse.name}.parquet"
    connect.serendip("export", "--table", "recommendations", "--output", exported.as_uri(), *where)
    assert len(pd.read_parquet(exported)) == len(first_lists)

    assert files_naming(PERSON, warehouse)
    connect.serendip("forget", "--user", PERSON, *where)
    assert files_naming(PERSON, warehouse) == []


def files_naming(person, folder):
    def contents(file):
        return (
            str(pq.ParquetFile(file).read().to_pydict()).encode()
            if file.suffix == ".parquet"
            else file.read_bytes()
        )

    return [file for file in folder.rglob("*") if file.is_file() and person.encode() in contents(file)]


def test_the_bundles_sylar_job_makes_playlists(connect, tmp_path):
    pytest.importorskip("en_core_web_sm")
    given = write_content(tmp_path, documents=120, tracks=6, listeners=3)
    for name, text in {
        "places": "place_id,latitude,longitude\nnapa,38.3,-122.3",
        "interests": "user_id,topic,rating\nu0,grapes,5\nu0,robots,1",
        "lists": "user_id,track_id,rank\nu0,sea-1,1",
        "posts": "post_id,user_id,text\np1,u0,A fair in Napa",
        "friendships": "user_id,friend_id\nu0,local",
        "interactions": "user_id,post_id\nu1,p1",
    }.items():
        given[name] = tmp_path / f"{name}.csv"
        given[name].write_text(text)
    config, schema = tmp_path / "sylar.toml", "spark_catalog.radio"
    config.write_text("[content]\n" + "".join(f'{name} = "{path}"\n' for name, path in given.items()))
    for name, arguments in task_arguments("sylar", schema=schema, config=config, run_id="7", **given).items():
        finished = events(connect.serendip(*arguments, "--log-format=json"), "finished")
        assert [event["stage"] for event in finished] == [f"sylar {name}"] * (name != "report")
    output = tmp_path / "trip.json"
    connect.serendip(
        "export", "--schema", schema, "--table", "playlists", "--user", "traveller", "--output", output
    )
    assert [entry["rank"] for entry in json.loads(output.read_text())[0]["entries"]] == list(range(1, 13))
