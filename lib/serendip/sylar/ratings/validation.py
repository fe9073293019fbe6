"""Section 6.5.4: each rating predicted from the others, and the measures of Table 6.11."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from serendip.config.content.ratings import RatingSettings
from serendip.sylar.ratings.blocks import answered
from serendip.sylar.ratings.heard import heard_stories
from serendip.sylar.ratings.places import chance
from serendip.warehouse.content.ratings import PREDICTED_RATINGS
from serendip.warehouse.pieces import Keep

_MIDDLE = 0.5


def leave_one_out(
    history: DataFrame,
    document_terms: DataFrame,
    identities: DataFrame,
    document_identities: DataFrame,
    settings: RatingSettings,
    keep: Keep,
) -> DataFrame:
    """Rows of `predicted_ratings`. As in the dissertation, CBF guesses at what is unusual."""
    heard = keep(heard_stories(history, document_terms, document_identities, settings))
    rated = heard.where(F.col("rating").isNotNull())
    rating, surprise = (
        chance(settings.seed, F.lit(of), "user_id", "doc_id") for of in ("rating", "surprise")
    )
    guess = surprise >= settings.threshold
    methods = {
        "random": (rating, guess),
        "user_mean": (F.col("user_mean"), F.lit(None)),
        "cbf": (F.col("cbf"), guess),
        "pi_cbf": (F.col("pi_cbf"), F.col("is_unusual")),
    }
    cells = (cell for name, values in methods.items() for cell in (F.lit(name), *values))
    stacked = F.stack(F.lit(len(methods)), *cells).alias("method", "predicted", "is_unusual")
    found = answered(
        rated, rated, document_terms, identities, document_identities, settings, keep, hold_out=True
    )
    return found.select("user_id", "doc_id", "rating", "surprise", stacked).select(PREDICTED_RATINGS.columns)


def scores(predictions: DataFrame, settings: RatingSettings, scale: tuple[float, float]) -> DataFrame:
    """Rows of `rating_scores`, with the RMSE in the users' `scale`. A measure that is undefined has no row.

    A method that knows nothing is taken to predict the middle, so that all are scored on the same ratings.
    """
    predicted, unusual = F.coalesce("predicted", F.lit(_MIDDLE)), F.col("is_unusual").eqNullSafe(True)
    liked, surprising, likely = (
        value >= settings.threshold for value in (F.col("rating"), F.col("surprise"), predicted)
    )
    foresees_surprise = F.count("is_unusual") > 0
    measures = {
        "ratings": F.count("*").cast("double"),
        "coverage": F.count("predicted") / F.count("*"),
        "rmse": F.sqrt(F.avg((predicted - F.col("rating")) ** 2)) * (scale[1] - scale[0]),
        "f1_like": _f1(liked, likely),
        "f1_surprise": F.when(foresees_surprise, _f1(surprising, unusual)),
        "f1_serendipity": F.when(
            foresees_surprise, _f1(F.when(surprising.isNotNull(), liked & surprising), likely & unusual)
        ),
    }
    wide = predictions.groupBy("method").agg(
        *(F.round(value, 9).alias(name) for name, value in measures.items())
    )
    return wide.unpivot("method", list(measures), "metric", "value").dropna()


def _f1(actual: Column, predicted: Column) -> Column:
    """2 TP / (2 TP + FP + FN), over the rows where `actual` is known."""
    return F.try_divide(2 * F.count_if(actual & predicted), F.sum(actual.cast("int") + predicted.cast("int")))
