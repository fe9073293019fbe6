import pytest

from serendip.config.content.locality import GeotagSettings
from serendip.config.input import InputSettings
from serendip.errors import InputError
from serendip.sylar.reading.listeners import read_listeners
from serendip.sylar.reading.reader import Reader

TRIP = '<gpx><rte><rtept lat="0" lon="10"/><rtept lat="0" lon="10.2"/></rte></gpx>'
TRIP_STOPS = [(0, 0, 0, 10), (1, 22.239, 0, 10.2)]


@pytest.fixture
def read(spark, tmp_path):
    (tmp_path / "routes").mkdir()
    (tmp_path / "routes/my trip.GPX").write_text(TRIP)
    reader = Reader(spark, InputSettings(max_reject_share=0.5), keep=lambda frame: frame.localCheckpoint())
    return lambda name: read_listeners(reader, str(tmp_path / name), 2, GeotagSettings())


def test_a_listener_has_a_route_a_position_or_a_place(read, tmp_path):
    (tmp_path / "listeners.csv").write_text(
        "Listener;Lat;Lon;City;Route\nann;;;;routes/my trip.GPX\nbob;48,1;11,5;;\ncem;;;Paris, Texas;\n"
        'dee;;;;"{""type"": ""Point"", ""coordinates"": [2, 1]}"\neve;;;;lost.gpx\nfay;;;Xqzzy;\ngus;;;;\n'
    )
    found = read("listeners.csv")
    assert sorted(map(tuple, found.rows.collect())) == [
        *(("ann", *stop) for stop in TRIP_STOPS),
        ("bob", 0, 0, 48.1, 11.5),
        ("cem", 0, 0, pytest.approx(33.66, abs=0.1), pytest.approx(-95.55, abs=0.1)),
        ("dee", 0, 0, 1, 2),
    ]
    assert {row.row[:3]: row.reason for row in found.rejects.collect()} == {
        "eve": "the route's file is missing or cannot be read",
        "fay": "unknown place",
        "gus": "no route, place or usable coordinates",
    }


def test_a_route_file_is_a_listener_of_its_name(read):
    assert sorted(map(tuple, read("routes").rows.collect())) == [("my trip", *stop) for stop in TRIP_STOPS]


def test_listeners_must_be_somewhere(read, tmp_path):
    (tmp_path / "listeners.csv").write_text("user_id,age\nann,30\n")
    with pytest.raises(InputError, match="does not say where its listeners are"):
        read("listeners.csv")
