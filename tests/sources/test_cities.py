import pyarrow as pa

from serendip.sources.cities import Cities

CENTRES = [
    ("San Jose", 37.3, -121.9, "US"),
    ("San Jose", 9.9, -84.1, "CR"),
    ("Waiyevo", -16.8, -179.98, "FJ"),
    ("Salem", 44.9, -123.0, "US"),
    ("Salem", 42.5, -70.9, "US"),
]


def regions(*places):
    table = pa.table(list(zip(*CENTRES, strict=True)), names=["name", "latitude", "longitude", "country"])
    latitudes, longitudes, countries = zip(*places, strict=True)
    columns = pa.array(latitudes, pa.float64()), pa.array(longitudes, pa.float64()), pa.array(countries)
    return Cities.of(table, radius_km=50).regions(*columns).to_pylist()


def test_namesakes_stay_apart():
    found = regions((37.4, -122.0, None), (10.0, -84.0, None), (42.5, -71.0, None))
    assert found == ["San Jose, US", "San Jose, CR", "Salem (42.5, -70.9)"]


def test_the_date_line_is_no_border():
    assert regions((-16.8, 179.9, None)) == ["Waiyevo"]


def test_beyond_the_radius_a_poi_goes_to_its_country():
    degrees = 50 / 111.195
    inside, outside = (9.9 + degrees * 0.999, -84.1, None), (9.9 + degrees * 1.001, -84.1, None)
    found = regions(inside, outside, (9.0, -79.5, "PA"), (None, None, "EE"), (None, None, None))
    assert found == ["San Jose, CR", "CR (other)", "PA (other)", "EE (other)", None]
