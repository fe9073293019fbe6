import random
from collections import Counter
from datetime import UTC, datetime

import pytest
from pyspark.sql.types import StructType

from serendip.categories import MAX_CATEGORIES
from serendip.config import load_settings
from serendip.errors import InputError, SettingsError
from serendip.sources import Accounting
from serendip.synthetic import write_world
from serendip.warehouse.tables import TABLES

LENIENT = {"input.max_reject_share": 1}


def rows(frame, *columns):
    table = frame.select(*columns or frame.columns).toArrow()
    return sorted((tuple(row.values()) for row in table.to_pylist()), key=str)


def said(ingested):
    return " ".join(ingested.notes)


@pytest.mark.parametrize("seed", range(4))
def test_every_row_is_kept_or_a_duplicate_or_filtered_or_rejected(run, write, seed):
    rng = random.Random(seed)
    visits = [
        (rng.choice(["7", "007", "NA", "a'b"]), rng.choice("pqr"), rng.randint(1, 9)) for _ in range(120)
    ]
    spellings = ["{},{},2020-01-0{}", '"{}", {} ,2020-01-0{}T00:00:00Z,']
    damaged = ["7,p", ",p,2020-01-01", "7,,2020-01-01", "7,p,", "7,p,soon", "7,p,2020-01-01,x", '7,"p,2020']
    bad = rng.choices(damaged, k=rng.randint(0, 30))
    lines = [rng.choice(spellings).format(*visit) for visit in visits] + bad + ["", ",,"]
    rng.shuffle(lines)
    for part in range(seed + 1):
        path = write(f"in/{part}.csv", "\n".join(["user,poi,time", *lines[part :: seed + 1]]))
    last_day = rng.randint(3, 9)

    ingested = run(path.rpartition("/")[0], LENIENT | {"filter.end": f"2020-01-0{last_day}"})

    kept = {(user, poi, datetime(2020, 1, day, tzinfo=UTC)) for user, poi, day in visits if day <= last_day}
    distinct = len(set(visits))
    assert rows(ingested.checkins, "user_id", "poi_id", "timestamp") == sorted(kept, key=str)
    assert Counter(row for (row,) in rows(ingested.rejects, "row")) == Counter(bad)
    assert ingested.accounting == (120 + len(bad), len(kept), 120 - distinct, len(bad), distinct - len(kept))


def test_the_accounting_reads_as_a_sum():
    assert str(Accounting(1_010, 1_000, 1, 9)) == "1,010 rows read = 1,000 kept + 1 duplicate + 9 rejected."


def test_a_poi_takes_the_latest_details_that_are_known(run, write):
    ingested = run(
        write(
            "in.csv",
            "user,poi,time,category,lat,lon,city\n"
            "1,p,2020-01-02,tea room,10,20,A\n"
            "1,p,2020-01-01,Gym,11,21,A\n"
            "1,p,2020-01-03,,0,0,A\n"
            "1,p,2020-01-01,Bar,-1,-1,B\n"
            "2,p,2020-01-01,Pub,91,5,B\n"
            "1,q,2020-01-01,Tea Room,0,5,\n"
            "2,q,2020-01-01,Tea Room,0,5,\n",
        )
    )
    assert rows(ingested.pois) == [
        ("A", "p", None, "Tea Room", 10.0, 20.0),
        ("B", "p", None, "Pub", None, None),
        ("unknown", "q", None, "Tea Room", 0.0, 5.0),
    ]
    assert "2 check-ins at POIs with no usable coordinates" in said(ingested)
    for name in ("checkins", "pois", "rejects"):
        assert (
            getattr(ingested, name).schema.simpleString()
            == StructType.fromDDL(TABLES[name].schema).simpleString()
        )


def test_the_number_of_buckets_changes_nothing(run, tmp_path, monkeypatch):
    inputs = vars(write_world(tmp_path, scale=0.0002))

    def everything():
        ingested = run(settings={"filter.min_poi_checkins": 2}, **inputs)
        tables = (ingested.checkins, ingested.pois, ingested.rejects)
        return ingested.accounting, ingested.notes, [sorted(table.collect()) for table in tables]

    in_one = everything()
    monkeypatch.setattr("serendip.sources.visits._ROWS_PER_BUCKET", 2000)
    assert everything() == in_one


def test_the_three_files_of_the_global_set(run, write):
    when = "Wed May 09 07:15:00 +0000 2012"
    ingested = run(
        write("checkins.txt", "".join(f"1\t{poi}\t{when}\t180\n" for poi in "aabcx")),
        LENIENT,
        pois=write(
            "pois.txt",
            "a\t58.38\t26.72\tCaf\x1a\x1a\tEE\nb\t56.9\t24.1\tBar\tLV\nc\t-1\t-1\tBar\tEE\nd\t1\t2\tGym\tEE\ne\t5\n",
        ),
        cities=write("cities.txt", "Tartu\t58.4\t26.7\tEE\tEstonia\tOther\n"),
    )
    assert rows(ingested.pois, "poi_id", "region", "category") == [
        ("a", "Tartu", "Café"),
        ("b", "LV (other)", "Bar"),
        ("c", "EE (other)", "Bar"),
        ("x", "unknown", None),
    ]
    assert rows(ingested.checkins, "poi_id", "region") == rows(ingested.pois, "poi_id", "region")
    assert rows(ingested.rejects, "reason", "row") == [("cut off: fewer than 5 fields", "e\t5")]
    assert ingested.accounting == Accounting(5, 4, 1, 0)
    assert "1 check-in (25%) at POIs that" in said(ingested)
    assert "Left out 1 POI" in said(ingested)


def test_a_column_setting_serves_whichever_file_has_the_column(run, write):
    checkins, pois = write("in.csv", "user,shop\n1,p\n1,p\n"), write("pois.csv", "id,sort\np,Bar\n")
    ingested = run(checkins, {"columns.poi_id": "shop", "columns.category": "sort"}, pois=pois)
    assert rows(ingested.pois, "poi_id", "category") == [("p", "Bar")]
    assert rows(ingested.checkins) == [("all", "1", "p", None, None, None)] * 2
    with pytest.raises(InputError, match=r"'srot', which columns\.category names"):
        run(checkins, {"columns.poi_id": "shop", "columns.category": "srot"}, pois=pois)


def test_split_files_are_expanded_by_their_counts(run, write):
    ingested = run(train=write("train.txt", "1\t2\t2\n1\t2\t1\n"), test=write("test.txt", "1\t2\t1\n"))
    assert rows(ingested.checkins, "part", "timestamp") == [("test", None)] + [("train", None)] * 3
    assert ingested.accounting == Accounting(3, 3, 0, 0)


def test_the_last_row_can_decide_day_against_month(run, write):
    ingested = run(
        write("in.csv", "user,poi,date,time\n" + "1,p,03/04/2012,9:00\n" * 9 + "1,p,13/04/2012,9:00\n")
    )
    assert rows(ingested.checkins, "timestamp") == [
        (datetime(2012, 4, day, 9, tzinfo=UTC),) for day in (13, 3)
    ]


def test_minimums_hold_among_the_check_ins_that_are_left(run, write):
    pairs = ["1,a", "1,b", "2,a", "2,b", "3,b", "3,c", "4,c", "4,d"]
    path = write("in.csv", "user,poi,city\n" + "".join(f"{pair},A\n{pair},B\n" for pair in pairs))
    ingested = run(path, {"filter": {"min_user_checkins": 2, "min_poi_checkins": 2, "regions": "a"}})
    assert rows(ingested.checkins, "user_id", "poi_id") == [tuple(pair.split(",")) for pair in pairs[:4]]
    assert rows(ingested.pois, "region", "poi_id") == [("A", "a"), ("A", "b")]
    assert ingested.accounting == Accounting(16, 4, 0, 0, 12)


def test_a_region_is_kept_whatever_its_alphabet(run, write):
    path = write("in.csv", "user,poi,city\n1,a,İzmir\n1,b,Tartu\n1,c,Riga\n")
    ingested = run(path, {"filter.regions": ["İzmir", "tartu"]})
    assert rows(ingested.pois, "region") == [("Tartu",), ("İzmir",)]


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("time\n1,p,03/04/2012", {}, r"day or month, as in '1,p,03/04/2012'\. Set input\.date_order"),
        ("time\n1,p,13/04/2012\n1,p,04/13/2012", {}, r"some dates have the day first"),
        ("time\n1,p,41002.75", {}, r"input\.time_unit"),
        ("time\n1,p,2012-04-03\n2,p,soon", {}, r"(?s)1 of 2 rows.*max_reject_share.*'2,p,soon'"),
        ("city\n1,p,Tartu", {"filter.regions": "Tarto"}, "Tartu"),
        ("city\n1,p,Tartu", {"filter.start": "2012-04-03"}, "need times"),
        (
            "category" + "".join(f"\n1,{n},c{n}" for n in range(MAX_CATEGORIES + 1)),
            {},
            "more than 2,000 categ",
        ),
    ],
    ids=["ambiguous", "mixed", "day numbers", "rejects", "region", "period", "categories"],
)
def test_what_cannot_be_trusted_stops_the_ingest(run, write, text, settings, message):
    with pytest.raises(InputError, match=message):
        run(write("in.csv", f"user,poi,{text}\n"), settings)


def test_the_wrong_poi_file_is_an_error(run, write):
    with pytest.raises(InputError, match=r"pois\.csv lacks the POIs of 2 of 3 check-ins, such as 'q'"):
        run(write("in.csv", "user,poi\n1,p\n1,q\n1,r\n"), pois=write("pois.csv", "poi,name\np,Pier\n"))


@pytest.mark.parametrize(
    "settings",
    [
        ["input.encoding=morse"],
        ["input.time_zone=Mars"],
        ["filter.start=2020-02-01", "filter.end=2020-01-31"],
    ],
)
def test_input_settings_are_checked_before_spark_starts(settings):
    with pytest.raises(SettingsError, match=settings[0].partition("=")[0]):
        load_settings(overrides=settings)
