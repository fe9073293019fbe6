import random
from datetime import UTC, datetime, timedelta

import pytest

import equations
from cities import CATEGORIES, SIMILARITY, assert_same_rows, rows_of, table_of
from serendip import evaluate, load_settings

START = datetime(2020, 1, 1, tzinfo=UTC)
SETTINGS = load_settings(
    overrides={
        "model": "discovery_v2",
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


@pytest.fixture(scope="module")
def result(spark):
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
    return evaluate(*map(spark.createDataFrame, tables), SETTINGS, lambda frame: frame.cache())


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


def test_intervals_and_comparisons_follow_from_the_users_metrics(result):
    users, metrics = result.user_metrics.toPandas(), result.metrics.where("region IS NULL").toPandas()
    both = result.intervals.toPandas().merge(metrics, on=["model", "n", "population", "metric"])
    assert len(both) == 19 * len(SETTINGS.evaluated_models)
    assert both["value_x"].tolist() == pytest.approx(both["value_y"].tolist())
    assert (both["value_x"].between(both["low"] - 1e-9, both["high"] + 1e-9)).all()

    recalls = users.query("listed > 0").pivot(index=["region", "user_id"], columns="model", values="recall")
    shared = recalls[["popularity", "discovery_v2"]].dropna()
    (row,) = result.comparisons.where(
        "model_a = 'popularity' AND model_b = 'discovery_v2' AND population = 'served' AND metric = 'recall'"
    ).collect()
    assert row.users == len(shared) < recalls["popularity"].count()
    assert [row.value_a, row.value_b] == pytest.approx(shared.mean().tolist())


def test_check_ins_can_be_scored_without_details_of_their_places(spark):
    visits = [("Alby", "ann", poi, START + timedelta(days=day)) for day, poi in enumerate("abcd")]
    frames = table_of("checkins", [*visits, ("Alby", "bob", "d", START)]), table_of("pois", [])
    settings = load_settings(overrides={"evaluate.models": "popularity", "privacy.min_visitors": 1})
    metrics = evaluate(
        *map(spark.createDataFrame, frames), None, settings, lambda frame: frame.cache()
    ).metrics
    values = {row[4]: row[5] for row in rows_of(metrics) if row[:4] == ("Alby", "popularity", 5, "all")}
    assert values["precision"] == values["recall"] == 1
    assert not values.keys() & {"ild_geo", "div_cat"}
