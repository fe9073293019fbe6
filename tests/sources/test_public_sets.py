import pytest
from pyspark.sql import functions as F

SETS = {
    "new_york": ({"checkins": "nyc_reconstructed.tsv.gz"}, (227_428, 227_068, 1_083, 38_333, 250)),
    "tokyo_head": ({"checkins": "head_dataset_TSMC2014_TKY.csv"}, (1_999, 1_993, 757, 1_483, 126)),
    "gowalla_new_york": (
        {"checkins": "gowalla_events.csv.gz", "pois": "gowalla_venues.csv"},
        (138_957, 138_951, 7_115, 21_509, 0),
    ),
    "melbourne": (
        {"checkins": "userVisits-Melb.csv", "pois": "poi-Melb-all.csv"},
        (23_995, 23_676, 1_000, 85, 9),
    ),
    "toronto": ({"checkins": "userVisits-Toro.csv", "pois": "POI-Toro.csv"}, (39_419, 38_765, 1_395, 29, 6)),
    "stacp_foursquare": (
        {
            "train": "Foursquare_train.txt",
            "validation": "Foursquare_tune.txt",
            "test": "Foursquare_test.txt",
            "pois": "Foursquare_poi_coos.txt",
        },
        (277_405, 512_532, 7_642, 28_483, 0),
    ),
}


@pytest.mark.parametrize("name", SETS)
def test_a_public_set_is_read_untouched(run, reference, name):
    files, expected = SETS[name]
    ingested = run(
        **{option: str(reference / "data/checkins" / name / file) for option, file in files.items()}
    )
    checkins, users = ingested.checkins.agg(F.count("*"), F.count_distinct("user_id")).first()
    pois, categories = ingested.pois.agg(F.count("*"), F.count_distinct("category")).first()
    assert (ingested.accounting.read, checkins, users, pois, categories) == expected
    assert ingested.accounting.rejected == 0
