import numpy as np
import pyarrow as pa
import pytest

from serendip.config.content.identity import StorySettings
from serendip.geography import unit_vectors
from serendip.sylar.identity import nearest, stories
from serendip.sylar.identity.locating import document_positions
from serendip.sylar.identity.nearest import nearest_in_block
from serendip.sylar.identity.stories import is_unusual, place_stories
from serendip.sylar.suitability.targets import TARGETS
from serendip.warehouse.content.identity import DOCUMENT_IDENTITIES, IDENTITIES
from serendip.warehouse.content.locality import DOCUMENTS, PLACES, TOPONYMS


def frame(spark, table, columns, rows):
    records = [dict(zip(columns.split(), row, strict=True)) for row in rows]
    return spark.createDataFrame(pa.Table.from_pylist(records, table.arrow))


@pytest.fixture(scope="module")
def toponyms(spark):
    rows = [
        ("far", 0, "Faraway", "town", 8, "C/X/2/", 0.0, 20.0),
        ("far", 1, "Nextdoor", "town", 8, "C/X/1/", 0.0, 0.15),
        ("state", 0, "Homestate", "state", 3, "C/X/1/", 0.0, 0.0),
        ("state", 1, "Homestate", "state", 3, "C/X/1/", 0.0, 0.0),
        ("state", 2, "Upstate", "town", 7, "C/X/1/", 0.0, 1.0),
        ("country", 0, "Homeland", "country", 2, "C/X/", 0.0, 10.0),
        ("abroad", 0, "Otherstate", "state", 3, "C/X/11/", 0.0, 21.0),
    ]
    return frame(spark, TOPONYMS, "doc_id start name kind granularity hierarchy latitude longitude", rows)


@pytest.fixture(scope="module")
def lists(spark, toponyms):
    """All lies on the equator, and home at longitude 0. Its identity has θ = 0.3."""
    rows = [
        ("usual", 0.1, "1", 0.5, False, 1),
        ("usual copy", 0.1, "1", 0.5, False, 1),
        ("odd", 0.2, "1", 0.2, False, 2),
        ("fair", 0.3, "1", 0.3, True, 3),
        ("odder", 0.4, "1", 0.0, False, 4),
        ("state", None, "1", 0.5, False, 5),
        ("far", None, "2", 0.0, False, 6),
        ("country", None, "2", 0.5, False, 7),
        ("abroad", None, "2", 0.5, True, 8),
    ]
    positions = [(row[0], row[1] and 0.0, row[1]) for row in rows]
    centres = [("1", 0.0, 0.3, 0.3, "reef, surf, sand, sun"), ("2", 0.0, 20.0, 0.3, "snow")]
    home = frame(spark, TARGETS, "place_id hierarchy is_area", [("home", "C/X/1/", False)])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stories, "targets", lambda places, settings: home)
        patch.setattr(nearest, "BLOCK_LOCATIONS", 6)
        found = place_stories(
            frame(spark, PLACES, "place_id latitude longitude", [("home", 0.0, 0.0)]),
            frame(spark, DOCUMENTS, "doc_id latitude longitude", positions),
            frame(spark, IDENTITIES, "identity_id latitude longitude mean_similarity top_terms", centres),
            frame(
                spark, DOCUMENT_IDENTITIES, "doc_id longitude identity_id similarity is_event text_id", rows
            ),
            StorySettings(top_n=3),
            toponyms=toponyms,
        ).collect()
    return {one.method: sorted(row for row in found if row.method == one.method) for one in found}


def ids(rows):
    assert [row.rank for row in rows] == list(range(1, len(rows) + 1))
    return [row.doc_id for row in rows]


def test_nd_goes_by_any_location_and_lists_a_text_once(lists):
    assert ids(lists["ND"]) == ["usual", "far", "odd"]
    assert (lists["ND"][1].distance_km, lists["ND"][1].reason) == (16.679, "It names Nextdoor, 17 km away.")


def test_gh_lists_the_areas_around_the_place_from_the_smallest(lists):
    assert ids(lists["GH"]) == ["state", "country"]
    assert lists["GH"][0].reason == "It names Homestate, where this place lies."


def test_ea_lists_the_nearest_events(lists):
    assert ids(lists["EA"]) == ["fair", "abroad"]


def test_pi_lists_what_is_unusual_in_the_nearest_identity(lists):
    assert sorted(ids(lists["PI"])) == ["odd", "odder"]


def test_nd_pi_lists_the_same_by_distance(lists):
    assert ids(lists["ND+PI"]) == ["odd", "odder"]
    assert lists["ND+PI"][0].reason == (
        "Unusual for an area whose usual words are reef, surf, sand. It is set 22 km away."
    )


def test_equation_6_2_on_table_6_9(spark):
    rows = pa.table({"similarity": [0.665, 0.615, 0.329, 0.089, 0.341, None], "mean_similarity": [0.341] * 6})
    found = spark.createDataFrame(rows).select(is_unusual()).collect()
    assert [row[0] for row in found] == [False, False, True, True, False, False]


def test_a_town_places_a_document_before_a_state_named_more_often(spark, toponyms):
    documents = frame(spark, DOCUMENTS, "doc_id", [("state",), ("country",)])
    assert sorted(document_positions(documents, toponyms).collect()) == [("country", 0, 10), ("state", 0, 1)]


@pytest.mark.parametrize("seed", range(5))
def test_the_index_agrees_with_all_pairs(seed):
    """Few positions make ties, and a text with most of the locations makes the search widen."""
    random = np.random.default_rng(seed)

    def rows(count, pools):
        north, east = random.integers(-4, 5, (2, count)) * [[20.0], [45.0]]
        return {"pool": random.choice(pools, count), "latitude": north, "longitude": east}

    documents = np.where(random.random(400) < 0.8, 0, random.integers(60, size=400))
    texts = pa.table(rows(400, ["a", "b"]) | {"doc_id": documents.astype(str), "text_id": documents // 2})
    places = pa.table(rows(20, ["a", "b", "none"]) | {"place_id": np.arange(20).astype(str)})
    found = nearest_in_block(texts, places, 3).to_pandas()
    sites = texts.to_pandas()
    for place in places.to_pandas().itertuples():
        offsets = unit_vectors(sites.latitude, sites.longitude) - unit_vectors(
            place.latitude, place.longitude
        )
        pairs = sites.assign(chord=np.linalg.norm(offsets, axis=1))[sites.pool == place.pool]
        best = pairs.sort_values(["chord", "doc_id"]).drop_duplicates("text_id").head(3)
        assert list(found[found.place_id == place.place_id].doc_id) == list(best.doc_id)
