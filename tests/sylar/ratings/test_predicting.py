from datetime import UTC, datetime

import pytest

from serendip.config.content.ratings import RatingSettings
from serendip.sylar.ratings.predicting import predict
from serendip.sylar.ratings.validation import scores
from serendip.warehouse.content.identity import DOCUMENT_IDENTITIES, DOCUMENT_TERMS, IDENTITIES
from serendip.warehouse.content.listening import HISTORY
from serendip.warehouse.content.ratings import PREDICTED_RATINGS
from sylar.ratings.rows import at, frame, keep, vector

WANTED = "user_id string, doc_id string, latitude double, longitude double"
FIJI, OVER_THE_DATE_LINE, TONGA, ALPS = at(-17.0, 179.5), at(-17.0, -179.5), at(-21.0, -175.0), at(46.0, 8.0)


def test_predictions_for_raters_newcomers_and_unknown_stories(spark):
    stories = {"fish": (1, 0, 0), "dance": (0, 1, 0), "both": (3, 4, 0), "snow": (0, 0, 1)}
    history = [
        {"user_id": "ann", "doc_id": "snow", "rating": 0.0, "timestamp": datetime(2024, 1, 1, tzinfo=UTC)},
        {"user_id": "ann", "doc_id": "snow", "rating": 1.0, "timestamp": datetime(2024, 1, 2, tzinfo=UTC)},
        {"user_id": "ann", "doc_id": "snow", "timestamp": datetime(2024, 1, 3, tzinfo=UTC)},
        {"user_id": "ann", "doc_id": "dance", "rating": 0.0, **ALPS},
        {"user_id": "eve", "doc_id": "both"},
        {"user_id": "eve", "track_id": "song", "rating": 0.0},
        *({"user_id": user, "doc_id": "fish", "rating": 0.75} for user in ("bob", "cy", "di")),
    ]
    wanted = [
        {"user_id": "ann", "doc_id": "both", **ALPS},
        {"user_id": "ann", "doc_id": "dance", "latitude": 46.0},
        {"user_id": "ann", "doc_id": "lost", **ALPS},
        {"user_id": "eve", "doc_id": "dance", **OVER_THE_DATE_LINE},
        {"user_id": "eve", "doc_id": "fish"},
        {"user_id": "new", "doc_id": "fish", **TONGA},
    ]
    found = predict(
        frame(spark, WANTED, wanted),
        frame(spark, HISTORY, history),
        frame(spark, DOCUMENT_TERMS, ({"doc_id": name, **vector(*row)} for name, row in stories.items())),
        frame(spark, IDENTITIES, [{"identity_id": "1", **ALPS, "mean_similarity": 0.5, **vector(0, 0, 1)}]),
        frame(spark, DOCUMENT_IDENTITIES, [{"doc_id": "fish", **FIJI}, {"doc_id": "snow", **ALPS}]),
        RatingSettings(margin=0),
        keep,
    )
    assert sorted(map(tuple, found.collect())) == [
        ("ann", "both", pytest.approx(1 / 1.8, abs=1e-6), False, 0),
        ("ann", "dance", 0, False, 0),
        ("ann", "lost", 1, False, None),
        ("eve", "dance", 0.75, True, 0.8),
        ("eve", "fish", 0.75, False, 0.6),
        ("new", "fish", None, False, None),
    ]


def test_the_measures_of_table_6_11(spark):
    columns = ("rating", "surprise", "predicted", "is_unusual")
    rows = [(1, 1, 1, True), (0.75, 0, 0.75, True), (1, 0.75, None, None), (0.25, None, 0.75, True)]
    predictions = [{"method": "pi_cbf", **dict(zip(columns, row, strict=True))} for row in rows]
    predictions.append({"method": "user_mean", "rating": 0, "surprise": 1, "predicted": 0.25})
    found = scores(frame(spark, PREDICTED_RATINGS, predictions), RatingSettings(), (1, 5)).collect()
    assert {row.metric: row.value for row in found if row.method == "pi_cbf"} == pytest.approx(
        {
            "ratings": 4,
            "coverage": 0.75,
            "rmse": 2**0.5,
            "f1_like": 2 / 3,
            "f1_surprise": 0.5,
            "f1_serendipity": 0.5,
        }
    )
    assert {row.metric for row in found if row.method == "user_mean"} == {"ratings", "coverage", "rmse"}
