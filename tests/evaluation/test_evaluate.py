import random
from datetime import UTC, datetime, timedelta

import pytest

import equations
from cities import CATEGORIES, SIMILARITY, assert_same_rows, rows_of, table_of
from serendip import evaluate, load_settings
from serendip.errors import MissingDataError
from serendip.evaluation.splits import split

START = datetime(2020, 1, 1, tzinfo=UTC)
SETTINGS = load_settings(
    overrides={
        "alpha": 2,
        "top_n": 5,
        "fallback": False,
        "evaluate.cutoffs": [2, 5],
        "scoring.block_pairs": 200,
    }
)


def random_region(seed, users, pois):
    chance = random.Random(seed)
    visits = {
        (f"u{user}", f"p{int(pois * chance.random() ** 2)}", START + timedelta(days=chance.randrange(6)))
        for user in range(users)
        for _ in range(chance.randint(1, 20))
    }
    details = {
        poi: (
            chance.choice([*CATEGORIES, None]),
            (chance.uniform(-80, 80), chance.uniform(-180, 180)) if chance.random() < 0.9 else None,
        )
        for poi in sorted({poi for _, poi, _ in visits})
    }
    return sorted(visits), details


REGIONS = {
    "big": random_region(1, 60, 70),
    "small": random_region(2, 12, 30),
    "lonely": random_region(3, 1, 9),
}


@pytest.fixture(
    scope="module", params=[None, lambda frame: frame.cache()], ids=["as rows", "kept as parcels"]
)
def result(spark, request):
    checkins = [(region, *visit) for region, (visits, _) in REGIONS.items() for visit in visits]
    pois = [
        (region, poi, None, category, *(position or ()))
        for region, (_, details) in REGIONS.items()
        for poi, (category, position) in details.items()
    ]
    similarity = [(*pair, value) for pair, value in SIMILARITY.items()]
    tables = (
        table_of("checkins", checkins),
        table_of("pois", pois),
        table_of("category_similarity", similarity),
    )
    return evaluate(*map(spark.createDataFrame, tables), SETTINGS, request.param)


def trained(region):
    visits, details = REGIONS[region]
    train, test = equations.split(visits)
    return equations.City(train, {poi: category for poi, (category, _) in details.items()}, SIMILARITY), test


def outcomes(region, model):
    city, test = trained(region)
    for user, own in city.places.items():
        pois = {
            "listed": city.ranking(model, user, SETTINGS),
            "popular": city.ranking("popularity", user, SETTINGS),
            "truth": {poi for visitor, poi in test if visitor == user} - own,
            "explained": [
                poi for other in city.neighbours(user, SETTINGS.alpha) for poi in city.places[other]
            ],
        }
        yield {name: [(region, poi) for poi in some] for name, some in pois.items()}


def test_lists_come_from_the_training_part(result):
    expected = [
        row
        for region in REGIONS
        for model in SETTINGS.evaluated_models
        for row in trained(region)[0].rows(region, model, SETTINGS)
    ]
    assert_same_rows(rows_of(result.lists), expected, 5)


def test_every_metric_per_region_and_overall(result):
    expected = {}
    for label, regions in {None: list(REGIONS), **{region: [region] for region in REGIONS}}.items():
        pois = {(region, poi): detail for region in regions for poi, detail in REGIONS[region][1].items()}
        for model in SETTINGS.evaluated_models:
            users = [user for region in regions for user in outcomes(region, model)]
            for n in (2, 5):
                expected |= {
                    (label, model, n, *key): value for key, value in equations.metrics(users, pois, n).items()
                }
    assert {row[:5]: row[5] for row in rows_of(result.metrics)} == pytest.approx(expected, rel=1e-9)


def test_precision_recall_ndcg_and_map_agree_with_mllib_on_full_lists(spark, result):
    from pyspark.mllib.evaluation import RankingMetrics

    users = [user for user in outcomes("big", "popularity") if user["truth"]]
    assert all(len(user["listed"]) >= 5 for user in users)
    pairs = [([poi for _, poi in user["listed"][:5]], [poi for _, poi in user["truth"]]) for user in users]
    mllib = RankingMetrics(spark.sparkContext.parallelize(pairs, 1))
    ours = {row[4]: row[5] for row in rows_of(result.metrics) if row[:4] == ("big", "popularity", 5, "all")}
    theirs = mllib.precisionAt(5), mllib.recallAt(5), mllib.ndcgAt(5), mllib.meanAveragePrecisionAt(5)
    assert [ours[name] for name in ("precision", "recall", "ndcg", "map")] == pytest.approx(theirs)


def test_the_first_seven_tenths_train_rounded_up(spark):
    visits = [("r", f"u{n}", "p", START + timedelta(days=day)) for n in (1, 3, 4, 10, 20) for day in range(n)]
    parts = split(spark.createDataFrame(table_of("checkins", visits)), block_rows=15)
    assert sorted(row[3:] for row in rows_of(parts.rows)) == [(1, 0), (3, 0), (3, 1), (7, 3), (14, 6)]


def test_a_given_split_is_kept_and_its_validation_part_is_neither(spark):
    visits = [
        ("r", "u", poi, None, None, part)
        for poi, part in [("a", "test"), ("b", "train"), ("c", "validation")]
    ]
    parts = split(spark.createDataFrame(table_of("checkins", visits)))
    assert sorted(row[2:] for row in rows_of(parts.rows)) == [("a", 0, 1), ("b", 1, 0), ("c", 0, 0)]


def test_without_times_it_says_why_it_cannot(spark):
    with pytest.raises(MissingDataError, match="have no times"):
        split(spark.createDataFrame(table_of("checkins", [("r", "u", "p")])))
