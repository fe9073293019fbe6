import numpy as np
import pyarrow as pa
import pytest

from serendip.config.content.locality import SuitabilitySettings, Thresholds
from serendip.geography import EARTH_RADIUS_KM, unit_vectors
from serendip.sylar.geotagging.loading import load_gazetteer
from serendip.sylar.geotagging.tagging import Geotags
from serendip.sylar.suitability.deciding import suitability
from serendip.sylar.suitability.locations import locations
from serendip.sylar.suitability.reaching import reach
from serendip.sylar.suitability.scoring import scores
from serendip.sylar.suitability.targets import TARGETS, identified
from serendip.warehouse.content.locality import ENTITIES, SCORES, SUITABILITY, TOPONYMS

COLUMNS = ("latitude", "longitude", "kind", "granularity", "hierarchy", "importance")
KNOWN = {
    "Germany": (51.0, 9.0, "country", 2, "EU/DE/", 0.4),
    "Bavaria": (49.0, 11.5, "state", 3, "EU/DE/02/", 0.4),
    "Saxony": (51.0, 13.3, "state", 3, "EU/DE/13/", 0.4),
    "Munich": (48.137, 11.575, "town", 6, "EU/DE/02/", 1.0),
    "Landshut": (48.53, 12.16, "town", 7, "EU/DE/02/", 0.2),
    "Hamburg": (53.55, 9.99, "town", 6, "EU/DE/04/", 1.0),
    "Zorbo": (53.55, 9.99, "guess", None, None, None),
}
PLACES = {
    "Munich": (48.137, 11.575),
    "Augsburg": (48.37, 10.9),
    "Dachau": (48.26, 11.43),
    "Hamburg": (53.55, 9.99),
}


def geotags(spark, **documents):
    """A name in capitals is in the title. One that is no place is a person, or with Ltd an organisation."""
    mentions = [(doc_id, name) for doc_id, names in documents.items() for name in names.split(", ")]
    toponyms = [
        {"doc_id": doc_id, "part": "title" if name.isupper() else "text", "name": name.title()}
        | dict(zip(COLUMNS, KNOWN[name.title()], strict=True))
        for doc_id, name in mentions
        if name.title() in KNOWN
    ]
    entities = [
        {"doc_id": doc_id, "kind": "organisation" if "Ltd" in name else "person", "entity": name}
        for doc_id, name in mentions
        if name.title() not in KNOWN
    ]
    tables = pa.Table.from_pylist(toponyms, TOPONYMS.arrow), pa.Table.from_pylist(entities, ENTITIES.arrow)
    return Geotags(*map(spark.createDataFrame, tables))


def kept(frame):
    return frame.localCheckpoint()


def decided(spark, tagged, preset, **inputs):
    rows = [(name, name, *point) for name, point in PLACES.items()]
    places = spark.createDataFrame(rows, "place_id string, name string, latitude double, longitude double")
    suitable = suitability(tagged, places, SuitabilitySettings(preset=preset), keep=kept, **inputs)
    assert suitable.columns == SUITABILITY.columns
    return sorted((r.doc_id, r.place_id, r.rule, r.location, r.origin, r.entity) for r in suitable.collect())


def located(tagged, corpus=None, **settings):
    rows = locations(tagged, SuitabilitySettings(**settings), corpus=corpus).collect()
    return {(row.doc_id, row.location, row.entity) for row in rows}


def test_static_distance_knows_only_its_radius(spark):
    assert decided(spark, geotags(spark, a="Munich, Bavaria, Zorbo"), "sdb40") == [
        ("a", "Dachau", "near", "Munich", "text", None),
        ("a", "Munich", "same place", "Munich", "text", None),
    ]


def test_hybrid_gives_each_pair_its_first_reason(spark):
    tagged = geotags(
        spark, city="Munich", state="Bavaria", mayor="Ann Ude", port="Hamburg, Ann Ude", firm="Oh Ltd"
    )
    inputs = {
        "documents": spark.createDataFrame(
            [("pin", 53.5, 10.0), ("city", None, None)], "doc_id string, latitude double, longitude double"
        ),
        "sites": spark.createDataFrame(
            [("the OH ltd.", 53.6, 10.0)], ["organisation", "latitude", "longitude"]
        ),
    }
    assert decided(spark, tagged, "hybrid", **inputs) == [
        ("city", "Augsburg", "near important", "Munich", "text", None),
        ("city", "Dachau", "near", "Munich", "text", None),
        ("city", "Munich", "same place", "Munich", "text", None),
        ("firm", "Hamburg", "near", None, "site", "Oh Ltd"),
        ("mayor", "Hamburg", "same place", "Hamburg", "person", "Ann Ude"),
        ("pin", "Hamburg", "near", None, "coordinates", None),
        ("port", "Hamburg", "same place", "Hamburg", "text", None),
        *(("state", town, "within", "Bavaria", "text", None) for town in ("Augsburg", "Dachau", "Munich")),
    ]


@pytest.mark.parametrize("settings", [{"preset": "hb", "granularity_gap": 2}, {"preset": "hierarchy"}])
def test_a_coarse_place_stays_only_alone_or_in_the_title(spark, settings):
    tagged = geotags(spark, passing="Landshut, Germany", titled="Landshut, GERMANY", alone="Germany")
    assert {doc_id for doc_id, place, _ in located(tagged, **settings) if place == "Germany"} == {
        "titled",
        "alone",
    }


def test_the_best_fraction_is_kept_and_at_least_one(spark):
    corpus = geotags(
        spark, a="Ann, Munich, Hamburg", b="Ann, Munich, Landshut", c="Ann, Munich, Hamburg, Oh Ltd"
    )
    tagged = geotags(spark, new="Ann, Oh Ltd, Bo")
    assert located(tagged, corpus, preset="pb3000") == {("new", "Munich", "Ann")}
    assert located(tagged, corpus, preset="pb3000", person_fraction=0.7) == {
        ("new", "Munich", "Ann"),
        ("new", "Hamburg", "Ann"),
    }


def test_a_state_that_is_named_in_passing_is_dropped(spark):
    tagged = geotags(
        spark, passing="Munich, Landshut, Saxony", titled="Munich, Landshut, SAXONY", equal="Munich, Saxony"
    )
    found = located(tagged, preset="hierarchy")
    assert {doc_id for doc_id, place, _ in found if place == "Saxony"} == {"titled", "equal"}


def test_a_name_implies_only_the_places_that_the_evidence_bears_out(spark):
    corpus = geotags(
        spark,
        a="Hamburg, Ann Ude, Bo Ek, Cy, Wire Ltd, Elbe Dock Works Ltd",
        b="Hamburg, Ann Ude",
        c="Hamburg, Ann Ude",
        d="Munich, Wire Ltd",
        e="Landshut, Wire Ltd",
        f="Germany, Di Fu",
        itself="Munich, Ed Go",
    )
    tagged = geotags(
        spark,
        firm="Munich, Ann Ude",
        weak="Bo Ek",
        contradicted="Munich, Bo Ek",
        one_word="Cy",
        scattered="Wire Ltd",
        partial="Elbe Dock Ltd",
        country="Di Fu",
        itself="Ed Go",
    )
    assert {row for row in located(tagged, corpus) if row[2]} == {
        ("firm", "Hamburg", "Ann Ude"),
        ("weak", "Hamburg", "Bo Ek"),
        ("partial", "Hamburg", "Elbe Dock Ltd"),
    }


def test_the_index_finds_what_all_pairs_would_at_the_poles_and_the_date_line(spark):
    random = np.random.default_rng(0)
    latitudes = np.concatenate([random.uniform(85, 90, 200), random.uniform(-3, 3, 200)])
    longitudes = np.concatenate([random.uniform(-180, 180, 200), random.uniform(177, 183, 200)])
    longitudes = (longitudes + 180) % 360 - 180
    points = list(zip(range(400), latitudes.tolist(), longitudes.tolist(), strict=True))
    sites = [(number, north, east, None, float(number % 4 == 0)) for number, north, east in points[::2]]
    places = [(str(number), north, east, None, False) for number, north, east in points[1::2]]
    found = reach(
        spark.createDataFrame(
            sites, "site int, latitude double, longitude double, area string, importance double"
        ),
        spark.createDataFrame(places, TARGETS.schema),
        Thresholds(60, 150, 6),
    )
    vectors = unit_vectors(latitudes, longitudes)
    kilometres = np.arccos(vectors[::2] @ vectors[1::2].T) * EARTH_RADIUS_KM
    expected = np.argwhere(kilometres <= np.resize([150, 60], 200)[:, None]) * 2 + [0, 1]
    assert len(expected) > 1000
    assert sorted([row.site, int(row.place_id)] for row in found.collect()) == expected.tolist()


def test_a_target_is_a_town_or_an_area_of_its_name_or_lies_where_the_nearest_town_does():
    gazetteer = load_gazetteer()
    targets = {"Munich": (48.14, 11.58), "Germany": (50.1, 8.7), "My café": (48.4, 10.9), None: (-50, -130)}
    found = identified(list(targets), unit_vectors(*np.array(list(targets.values())).T), gazetteer)
    hierarchies = [(gazetteer.place(int(row))["hierarchy"], is_area) for row, is_area in found[:3]]
    assert hierarchies == [("EU/DE/02/", False), ("EU/DE/", True), ("EU/DE/02/", False)]
    assert found[3] == (-1, False)


def test_the_measures_of_table_6_4(spark):
    said = spark.createDataFrame([("a", "1"), ("a", "2"), ("a", "4"), ("b", "1")], ["doc_id", "place_id"])
    labels = [("a", str(place), place <= 3) for place in range(1, 9)]
    scored = scores(said, spark.createDataFrame(labels, ["doc_id", "place_id", "suits"]), "mine")
    mine, coin = sorted(scored.collect())
    assert scored.columns == SCORES.columns
    assert mine[1:] == pytest.approx((2, 1, 4, 1, 6 / 8, 2 / 3, 2 / 3, 2 / 3, 1 / 5))
    assert (coin.algorithm, coin.accuracy, coin.precision, coin.recall) == ("random", 0.5, 3 / 8, 0.5)
