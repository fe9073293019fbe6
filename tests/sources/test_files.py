import bz2
import gzip
import os
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from serendip.config import Inputs
from serendip.config.input import InputSettings
from serendip.errors import InputError
from serendip.sources import fingerprint, read_similarity
from serendip.sources.columns import Wanted
from serendip.sources.kinds import CHECKINS
from serendip.sources.lines import MAX_LINE
from serendip.sources.reader import read_source
from serendip.sources.rows import checkin_rows

NOON = datetime(2020, 5, 17, 12, tzinfo=UTC)
EXPECTED = [("007", "1", NOON, "Crêpes, sweet"), ("7", "2", NOON, 'The "Bar"')]
CSV = 'user,poi,time,category\n007,1,2020-05-17 12:00,"Crêpes, sweet"\n7,2,1589716800,"The ""Bar"""\n'
TSV = 'category\tpoi\tuser\ttime\nCrêpes, sweet\t1\t007\t1589716800\nThe "Bar"\t2\t7\t1589716800\n'
JSON_LINES = (
    '{"user": "007", "venue": {"id": 1, "categories": ["Crêpes, sweet"]}, "time": 1589716800}\n'
    '{"user": 7, "a b": null, "venue": {"id": "2", "categories": ["The \\"Bar\\""]}, '
    '"time": "2020-05-17 12:00"}\n'
)


def read(spark, path, columns=("user_id", "poi_id", "timestamp", "category"), **settings):
    settings = InputSettings(**settings)
    rows = checkin_rows(read_source(spark, str(path), Wanted(CHECKINS), settings).rows, None, settings)
    return sorted((tuple(row.values()) for row in rows.select(*columns).toArrow().to_pylist()), key=str)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("my [1] files/é+%20.csv", "\ufeff" + CSV.replace("\n", "\r\n") + "\r\n,,,\r\n"),
        ("titled.csv.gz", gzip.compress(f"Export of May\n\n{CSV}".encode())),
        ("tabs.txt.bz2", bz2.compress(TSV.encode())),
        ("lines.json", JSON_LINES),
    ],
    ids=["windows", "gzip", "bzip2", "json"],
)
def test_a_file_reads_the_same_however_it_was_saved(spark, write, name, content):
    assert read(spark, write(name, content)) == EXPECTED


@pytest.mark.parametrize("scheme", ["", "file://"])
def test_each_file_of_a_folder_has_its_own_layout(spark, write, tmp_path, scheme):
    write("all in/city=San José/a.csv", CSV)
    write("all in/city=Tartu/b.tsv", TSV)
    write("all in/city=Tartu/empty.csv", "")
    write("all in/_SUCCESS", "done")
    assert read(spark, f"{scheme}{tmp_path}/all in", ("user_id", "region")) == [
        (user, city) for user in ("007", "7") for city in ("San José", "Tartu")
    ]
    assert read(spark, f"{scheme}{tmp_path}/all in/*/*.tsv") == EXPECTED


def test_a_relative_path_follows_the_callers_directory(spark, write, tmp_path, monkeypatch):
    write("here.csv", CSV)
    monkeypatch.chdir(tmp_path)
    assert read(spark, "here.csv") == EXPECTED


def typed_table():
    users, _, times, categories = zip(*EXPECTED, strict=True)
    return pa.table({"userId": users, "poi.id": [1.0, 2.0], "time": times, "category": categories})


def test_parquet_and_catalog_tables(spark, tmp_path):
    pq.write_table(typed_table(), tmp_path / "visits")
    spark.read.parquet(str(tmp_path / "visits")).createOrReplaceTempView("typed_visits")
    assert read(spark, tmp_path / "visits") == read(spark, "typed_visits") == EXPECTED


@pytest.mark.parametrize("zone", [None, "Europe/Tallinn"])
def test_parquet_with_the_nanoseconds_that_pandas_writes(spark, tmp_path, zone):
    frame = typed_table().to_pandas()
    frame["time"] = pd.to_datetime(frame["time"]).dt.as_unit("ns").dt.tz_convert(zone)
    frame.to_parquet(tmp_path / "visits.parquet")
    assert read(spark, tmp_path / "visits.parquet") == EXPECTED


def test_a_delta_table_is_read_and_fingerprinted_by_version(spark, tmp_path):
    from deltalake import write_deltalake

    folder = tmp_path / "my table"
    write_deltalake(folder, typed_table().slice(0, 1))
    before = fingerprint(spark, Inputs(str(folder)))
    write_deltalake(folder, typed_table(), mode="overwrite")
    assert read(spark, f"file://{folder}") == EXPECTED
    assert before != fingerprint(spark, Inputs(str(folder))) == fingerprint(spark, Inputs(str(folder)))


def test_a_fingerprint_follows_the_files(write):
    path = write("in.csv", CSV)
    first = fingerprint(None, Inputs(path))
    assert first == fingerprint(None, Inputs(path)) != fingerprint(None, Inputs(path, pois=path))
    os.utime(path, (1, 1))
    assert first != fingerprint(None, Inputs(path))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_asked_for_and_then_read(spark, run, write, encoding):
    path = write("in.csv", CSV.encode(encoding))
    with pytest.raises(InputError, match=r"not UTF-8.*input\.encoding"):
        run(path)
    assert read(spark, path, encoding=encoding) == EXPECTED


def test_a_quoted_value_may_span_lines(spark, write):
    path = write("in.csv", 'user,poi,category\n1,2,"Tea\nRoom"\n3,4,5" Records\n')
    assert read(spark, path, ("user_id", "category")) == [("1", "Tea\nRoom"), ("3", '5" Records')]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.csv", "", "is empty"),
        ("in.csv", "\n \n", "is empty"),
        ("in.csv", "user,poi\n", "no rows"),
        ("in.csv", bytes(range(256)) * 9, "binary file"),
        ("in.xlsx", b"PK\x03\x04\x14", "workbook"),
        ("in.json", '[\n {"user": 1}]', "not JSON Lines"),
        ("in.csv", "user," * MAX_LINE, "longer than 100,000"),
        ("in.csv.gz", gzip.compress(CSV.encode())[:-20], "cannot be read"),
        ("in.parquet", b"PAR1 and no more", "cannot be read"),
        ("_in.csv", CSV, "Rename it"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_unusable_file_is_named_with_the_cause(run, write, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        run(write(name, content))


@pytest.mark.parametrize("path", ["absent.csv", "/no/such/*.csv", "file:///no/such.csv"])
def test_a_missing_path(run, path):
    with pytest.raises(InputError, match="does not exist"):
        run(path)


def test_a_similarity_table(spark, write):
    path = write("alike.csv", "Category A;Category B;Similarity\nCaf\x1a\x1a; Bar ;0,25\nBar;Bar;1.0000001\n")
    assert read_similarity(spark, path).to_pydict() == {
        "category_a": ["Café", "Bar"],
        "category_b": ["Bar", "Bar"],
        "similarity": [0.25, 1.0],
    }
    Path(path).write_text("Bar,Pub,0.5\nBar,Gym,25\n")
    with pytest.raises(InputError, match=r"not between 0 and 1\): 'Bar,Gym,25'"):
        read_similarity(spark, path)


def test_text_that_spans_lines_is_not_garbled(run, write):
    path = write("in.csv", 'user,poi,category\n1,2,"Crêpes\nand tea"\n'.encode("cp1252"))
    with pytest.raises(InputError, match=r"can't decode.*input\.encoding"):
        run(path)
