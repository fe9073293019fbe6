import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from serendip.sylar.reading.routes import UnusableRoute, routes_in, stops_along

ROUTE = [[10, 20], [11, 21]]
LINE = {"type": "LineString", "coordinates": [[20, 10, 350], [21, 11]]}
POINT = {"type": "Point", "coordinates": [5, 6]}


def gpx(tag, more=""):
    points = "".join(f'<{tag} lon="{lon}" lat="{lat}"/>' for lat, lon in ROUTE)
    return f'<?xml version="1.0"?><gpx xmlns="http://www.topografix.com/GPX/1/1">{more}<a>{points}</a></gpx>'


def collection(*geometries, **properties):
    features = [{"type": "Feature", "properties": properties, "geometry": one} for one in geometries]
    return {"type": "FeatureCollection", "features": features}


@pytest.mark.parametrize(
    "content",
    [
        gpx("trkpt", '<wpt lat="1" lon="1"/>').encode(),
        gpx("rtept").encode("utf-16"),
        b"\n" + gpx("wpt").encode(),
        json.dumps(LINE).encode("utf-8-sig"),
        json.dumps(collection(POINT, LINE, None)).encode("utf-16"),
        json.dumps({"type": "MultiLineString", "coordinates": [[[20, 10]], [[21, 11]]]}).encode(),
        json.dumps({"type": "MultiPoint", "coordinates": LINE["coordinates"]}).encode(),
    ],
)
def test_every_form_gives_the_same_route(content):
    assert {owner: route.tolist() for owner, route in routes_in(content).items()} == {None: ROUTE}


def test_features_may_name_their_listeners():
    both = collection(LINE, user_id=7)
    both["features"] += collection(POINT, ListenerID="bo")["features"]
    routes = routes_in(json.dumps(both).encode())
    assert {owner: route.tolist() for owner, route in routes.items()} == {"7": ROUTE, "bo": [[6, 5]]}


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "damaged"),
        (gpx("trkpt")[:-9], "damaged"),
        ('{"type": "Point", "coordinates": 3}', "damaged"),
        (gpx("other"), "no line or point"),
        ('{"type": "Polygon", "coordinates": [[[0, 0], [1, 1], [0, 1]]]}', "no line or point"),
        ('{"type": "Point", "coordinates": [37.8, -122.4]}', "longitude first"),
        ('{"type": "Point", "coordinates": [NaN, 1]}', "not in degrees"),
    ],
)
def test_an_unusable_route_says_why(content, reason):
    with pytest.raises(UnusableRoute, match=reason):
        routes_in(content.encode())


def test_stops_are_evenly_spaced_across_the_date_line():
    km, latitude, longitude = stops_along(np.array([[0, 179.8], [0, 179.8], [0, -179.6]]), 4).T
    assert km == pytest.approx([0, 22.239, 44.478, 66.717])
    assert (latitude.tolist(), np.abs(longitude).tolist()) == ([0] * 4, [179.8, 180, 179.8, 179.6])


@given(st.lists(st.tuples(st.floats(-60, 60), st.floats(0, 20)), min_size=1, max_size=3), st.integers(1, 30))
def test_stops_span_the_route_and_are_at_most_25_km_apart(route, wanted):
    stops = stops_along(np.array(route), wanted)
    assert stops[[0, -1], 1:] == pytest.approx(np.array(route)[[0, -1]], abs=1e-5)
    assert (np.diff(stops[:, 0]) <= 25.002).all()
