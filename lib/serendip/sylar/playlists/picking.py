"""From a listener's candidates to the stories of their playlist, in order."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from serendip.config import Settings
from serendip.sylar.feed.scores import place_score

# Each further story at one stop counts this much less, which spreads a playlist along its route.
_CROWDING = 0.7


def _place_by(*order: Column | str) -> Column:
    return F.row_number().over(Window.partitionBy("user_id").orderBy(*order, "doc_id"))


def _with_worth(candidates: DataFrame) -> DataFrame:
    at_stop = F.row_number().over(Window.partitionBy("user_id", "stop").orderBy(F.desc("score"), "doc_id"))
    return candidates.withColumn("worth", F.col("score") * F.pow(F.lit(_CROWDING), at_stop - 1))


def shortlist(candidates: DataFrame, size: int) -> DataFrame:
    """The best of the route's stories, and as many of those about the listener's own places."""
    best_first = Window.partitionBy("user_id", F.col("tie").isNull()).orderBy(F.desc("worth"), "doc_id")
    ranked = _with_worth(candidates.repartition("user_id")).withColumn(
        "place", F.row_number().over(best_first)
    )
    return ranked.where(F.col("place") <= size).drop("place", "worth")


def picked(candidates: DataFrame, settings: Settings) -> DataFrame:
    """Adds `rank` and `is_surprise` to the stories that play.

    Candidates have the listener's number of `surprises`, and `predicted`, `is_serendipitous` and `likeness`.
    """
    liking = (0.5 + F.coalesce("predicted", F.lit(0.5))) * (1 + F.coalesce("likeness", F.lit(0)))
    rows = _with_surprises(candidates.repartition("user_id"), settings)
    rows = _with_worth(rows.withColumn("score", F.round(F.col("score") * liking, 9)))
    chosen = (
        rows.where(F.col("is_surprise") | F.col("tie").isNull())
        .withColumn("place", _place_by(F.desc("is_surprise"), F.desc("worth")))
        .where(F.col("place") <= settings.playlists.length)
    )
    return _in_order(chosen)


def _with_surprises(candidates: DataFrame, settings: Settings) -> DataFrame:
    """In turns: a story about one of the listener's own places, and one on the way unlike those they know."""
    is_own, likeness = F.col("tie").isNotNull(), F.col("likeness")
    of_its_kind = Window.partitionBy("user_id", is_own)
    strangeness = F.cume_dist().over(of_its_kind.orderBy(F.desc("likeness")))
    is_strange = likeness < F.round(F.avg(likeness).over(of_its_kind), 9) - 1e-9
    is_promising = F.coalesce(F.col("predicted") >= 0.5, F.lit(True))
    is_serendipitous = likeness.isNotNull() & F.coalesce("is_serendipitous", F.lit(False))
    promise = F.when(
        is_own & is_promising, F.col("score") * place_score(F.col("tie"), F.col("distance_km"), settings.feed)
    ).when(
        ~is_own & (is_serendipitous | (is_strange & is_promising)),
        F.col("score") * strangeness * (1 + is_serendipitous.cast("int")),
    )
    turn = F.row_number().over(of_its_kind.orderBy(F.desc("promise"), "doc_id"))
    is_offered = F.col("promise").isNotNull()
    return (
        candidates.withColumns({"promise": promise, "is_serendipitous": is_serendipitous})
        .withColumn("turn", turn)
        .withColumn(
            "is_surprise", is_offered & (_place_by(~is_offered, "turn", ~is_own) <= F.col("surprises"))
        )
    )


def _in_order(chosen: DataFrame) -> DataFrame:
    """As the route passes them. Stories from elsewhere come at even intervals."""
    is_own = F.col("tie").isNotNull()
    place = F.row_number().over(
        Window.partitionBy("user_id", is_own).orderBy("km", F.desc("worth"), "doc_id")
    )
    interval = F.count_if(~is_own).over(Window.partitionBy("user_id")) / (
        F.count_if(is_own).over(Window.partitionBy("user_id")) + 1
    )
    return chosen.withColumn("place", F.when(is_own, place * interval + 0.5).otherwise(place)).withColumn(
        "rank", _place_by("place", is_own, F.desc("worth"))
    )
