import numpy as np
import pyarrow as pa
import pytest
from scipy.sparse import csr_matrix

from serendip.config.content.identity import EVENT_KEYWORDS, IdentitySettings
from serendip.errors import SettingsError
from serendip.geography import unit_vectors
from serendip.sylar.identity import clustering
from serendip.sylar.identity.centroids import Centroids, similarities, top_terms
from serendip.sylar.identity.clustering import clusters_of, leaders_among, usual_radius
from serendip.sylar.identity.events import keyword_stems
from serendip.sylar.identity.locating import with_nearest_identity
from serendip.sylar.identity.pipeline import place_identities
from serendip.warehouse.content.identity import DOCUMENT_IDENTITIES, IDENTITIES
from serendip.warehouse.content.locality import DOCUMENTS

KM_A_DEGREE = 111.195


def on_equator(*kilometres):
    return unit_vectors(np.zeros(len(kilometres)), np.array(kilometres) / KM_A_DEGREE)


def documents(spark, rows):
    records = [dict(zip(("doc_id", "text", "latitude", "longitude"), row, strict=False)) for row in rows]
    return spark.createDataFrame(pa.Table.from_pylist(records, DOCUMENTS.arrow))


def test_a_position_leads_if_no_leader_is_within_the_radius():
    assert np.array_equal(leaders_among(on_equator(0, 150, 300, 450), 200, 9), on_equator(0, 300))
    assert np.array_equal(leaders_among(on_equator(0, 150, 150, 300), 200, 9), on_equator(150))
    assert np.array_equal(leaders_among(on_equator(0, 300, 600), 200, 2), on_equator(0, 300))


def test_the_usual_radius_follows_the_scale_of_the_data():
    # The 11 nearest of 121 evenly spaced documents are within five steps.
    assert usual_radius(on_equator(*np.arange(121) * 0.1), 121) == 0.5
    assert usual_radius(on_equator(*np.arange(121) * 40), 121) == 200
    assert usual_radius(on_equator(*[0, 500, 900] * 10), 30) == clustering.MIN_RADIUS_KM


def test_a_text_is_compared_with_the_others_alone():
    vectors = csr_matrix([[1, 0], [1, 0], [0, 1], [0, 0], [0.6, 0.8]])
    centroids = Centroids(csr_matrix([[2, 1], [0.6, 0.8]]), np.array([3, 1]))
    found = similarities(vectors, np.array([0, 0, 0, 0, 1]), centroids)
    assert found == pytest.approx([0.5**0.5, 0.5**0.5, 0, np.nan, np.nan], abs=1e-6, nan_ok=True)


def test_top_terms_prefer_what_other_areas_lack():
    centroids = Centroids(csr_matrix([[5.0, 4, 0], [5, 0, 4]]), np.array([10, 10]))
    assert top_terms(centroids, pa.chunked_array([["town", "reef", "snow"]]), 5) == [
        "reef, town",
        "snow, town",
    ]


@pytest.mark.parametrize("keyword", ["open day", "the", "", "5k"])
def test_a_keyword_that_cannot_match_is_refused(keyword):
    assert keyword_stems(["Festivals", *EVENT_KEYWORDS])[0] == "festiv"
    with pytest.raises(SettingsError, match="single words"):
        keyword_stems([keyword])


def test_positions_beyond_the_first_sample_get_leaders_in_any_order(spark, monkeypatch):
    monkeypatch.setattr(clustering, "SAMPLE", 3)
    rows = [(f"{north}{copy}", "", 10.0 * north, 0.0) for north in range(4) for copy in "ab"]
    for positions in (documents(spark, rows), documents(spark, rows[::-1]).repartition(3)):
        centres = clusters_of(positions, IdentitySettings(radius_km=200)).centres
        assert centres["latitude"].to_pylist() == [30, 20, 10, 0]


def test_an_identity_is_the_mean_of_its_different_texts(spark):
    """The reef lies on both sides of the date line."""
    rows = [("reef", "reef", -17.0, 179.9), ("reefs", "Reefs, reef, coral", -17.0, -179.9)]
    rows += [(f"copy{n}", "Parades!", -17.0, 180.0) for n in range(5)]
    rows += [("blank", "", -17.0, 180.0), ("alone", "snow", 60.0, 10.0), ("nowhere", "coral")]
    found = place_identities(documents(spark, rows), settings=IdentitySettings(radius_km=200))
    north, reef = sorted(found.identities.collect())
    members = {row.doc_id: row for row in found.document_identities.collect()}
    vectors = {row.doc_id: row for row in found.document_terms.collect()}

    assert (north.documents, north.top_terms, north.mean_similarity) == (1, "snow", None)
    assert (reef.documents, abs(reef.longitude), reef.radius_km) == pytest.approx((8, 180, 10.63), abs=0.01)
    coral, of_reef = vectors["reefs"].weights
    assert reef.weights == pytest.approx([coral / 3, 1 / 3, (1 + of_reef) / 3])
    assert reef.top_terms == "reef, parades, coral"
    expected = {"reef": of_reef / 2**0.5, "reefs": of_reef / 2**0.5, "copy3": 0, "blank": None, "alone": None}
    assert {name: members[name].similarity for name in expected} == pytest.approx(expected, abs=1e-6)
    assert reef.mean_similarity == pytest.approx(2**0.5 * of_reef / 3, abs=1e-6)
    assert {name for name in members if members[name].is_event} == {f"copy{n}" for n in range(5)}
    assert vectors.keys() - members.keys() == {"nowhere"}
    for frame, declared in ((found.identities, IDENTITIES), (found.document_identities, DOCUMENT_IDENTITIES)):
        assert ", ".join(map(" ".join, frame.dtypes)) == declared.schema


def test_points_keep_their_columns_and_get_the_nearest_identity(spark):
    centres = pa.table({"identity_id": ["1", "2"], "latitude": [0.0, 0.0], "longitude": [170.0, -179.0]})
    points = spark.createDataFrame(pa.table({"area_id": ["7"], "latitude": [0.0], "longitude": [179.0]}))
    (point,) = with_nearest_identity(points, centres).collect()
    assert (point.area_id, point.identity_id, round(point.identity_distance_km)) == ("7", "2", 222)
