import pytest

from serendip.config.content.locality import GeotagSettings
from serendip.config.input import InputSettings
from serendip.errors import InputError
from serendip.sylar.geotagging.loading import load_gazetteer
from serendip.sylar.geotagging.locating import place_called, with_positions
from serendip.sylar.reading.profiles import read_profiles
from serendip.sylar.reading.reader import Reader

NAMES = {
    "Munich, Germany": (48, 12),
    "münchen": (48, 12),
    "Munich, DE": (48, 12),
    "Munich, Bavaria, Germany": (48, 12),
    "Springfield, IL": (40, -90),
    "springfield il": (40, -90),
    "Springfield, IL 62701, USA": (40, -90),
    "Springfield, Massachusetts": (42, -73),
    "Paris": (49, 2),
    "Paris (Texas)": (34, -96),
    "Frankfurt (Oder)": (52, 15),
    "Brooklyn, New York City": (41, -74),
    "Washington, D.C.": (39, -77),
    "Toronto, ON, Canada": (44, -79),
    "Dubai, UAE": (25, 55),
    "Karachi (Saddar), Pakistan": (25, 67),
    "Buenos Aires, Argentina": (-35, -58),
    "Wyoming": (43, -108),
    "Munich, France": None,
    "Paris, Xqzzy": None,
    "Somewhere over the rainbow": None,
    " , ": None,
}


@pytest.mark.parametrize(("name", "position"), NAMES.items())
def test_a_name_means_the_likeliest_place_in_the_areas_after_it(name, position):
    gazetteer = load_gazetteer()
    row = place_called(name, gazetteer)
    found = None if row is None else gazetteer.place(row)
    assert (found and (round(found["latitude"]), round(found["longitude"]))) == position


def test_rows_that_have_positions_need_no_gazetteer(spark):
    rows = spark.sql("VALUES ('Munich', 1d, 2d), (NULL, NULL, NULL) AS rows(town, latitude, longitude)")
    assert with_positions(rows, "town", GeotagSettings(gazetteer="absent.txt")) is rows


@pytest.fixture
def read(spark, tmp_path):
    def profiles(text, **settings):
        (tmp_path / "profiles.csv").write_text(text)
        reader = Reader(spark, InputSettings(max_reject_share=0.7), keep=lambda rows: rows.localCheckpoint())
        return read_profiles(reader, str(tmp_path / "profiles.csv"), GeotagSettings(**settings))

    return profiles


def rounded(rows):
    return {(*row[:3], row.latitude and round(row.latitude)) for row in rows.collect()}


def test_kinds_have_synonyms_and_places_get_positions(read):
    found = read(
        "User;Type;Place;Lat;Lon\nann;Hometown;Munich, Germany;;\nann;LIVES IN;Munich;10;20\n"
        "ann;visited;;30;40\nann;Employer;Berlin;;\nann;work;Berlin;;\n"
        "bob;home;Xqzzy;;\nbob;pet;Rex;;\nbob;school;NA;1;2\nbob;trip;;;\n"
    )
    assert rounded(found.rows) == {
        ("ann", "home", "Munich, Germany", 48),
        ("ann", "current", "Munich", 10),
        ("ann", "visited", None, 30),
        ("ann", "work", "Berlin", None),
    }
    assert {row.row: row.reason for row in found.rejects.collect()} == {
        "bob;home;Xqzzy;;": "no usable coordinates, and the gazetteer lacks the name",
        "bob;pet;Rex;;": "kind is none of home, current, visited, work, school",
        "bob;school;NA;1;2": "no name",
        "bob;trip;;;": "no name or usable coordinates",
    }
    assert str(found.accounting) == "9 rows read = 4 kept + 1 duplicate + 4 rejected."


def test_kinds_may_be_columns_and_institutions_need_no_gazetteer(read):
    found = read(
        'id,name,employer,education\nann,Ann,"Acme, Inc.; Initech","[""MIT""]"\nbob,Bob,,NA\n',
        gazetteer="absent.txt",
    )
    assert rounded(found.rows) == {
        ("ann", "work", "Acme, Inc.", None),
        ("ann", "work", "Initech", None),
        ("ann", "school", "MIT", None),
    }


def test_profiles_need_kinds(read):
    with pytest.raises(InputError, match=r"no column for kind.*content_columns.profiles.kind"):
        read("user_id,place\nann,Munich\n")
