"""The serendipity that users report: Table 6.7, Eq. 6.1 and Table 6.14."""

from functools import reduce
from operator import and_

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

WEIGHTS = {"strict": 5, "mild": 3, "weak": 2}
NEUTRAL = 0.5


def encounters(history: DataFrame) -> DataFrame:
    """Eq. 6.1 and its counts for each user with `reviews`, which rate both liking and surprise."""
    liked, surprising, novel, useful = _conditions()
    weak = liked & surprising
    kinds = {"strict": weak & novel & useful, "mild": weak & novel, "weak": weak}
    counts = {kind: F.count_if(met) for kind, met in kinds.items()}
    score = sum(WEIGHTS[kind] * counts[kind] for kind in kinds) / (sum(WEIGHTS.values()) * F.count("*"))
    return (
        history.dropna(subset=["rating", "surprise"])
        .groupBy("user_id")
        .agg(
            F.count("*").alias("reviews"),
            *(count.alias(kind) for kind, count in counts.items()),
            score.alias("serendipity"),
        )
    )


def seren_scores(history: DataFrame) -> DataFrame:
    """Rows of `seren_scores`. Each share is of the rows that have the ratings which it needs."""
    liked, surprising, _, useful = _conditions()
    either = F.greatest(surprising, useful)
    shares = {
        "liked": _share(liked),
        "surprising": _share(surprising),
        "useful": _share(useful),
        "seren_1": _share(liked, surprising, useful),
        "seren_2": _share(liked, surprising),
        "seren_3": _share(liked, either),
        "serendipity_rating": F.round(F.avg((F.col("rating") + F.col("surprise")) / 2), 9),
    }
    modes = F.explode(F.array_distinct(F.array("mode", F.lit(None))))
    rated = history.dropna("all", subset=["rating", "surprise", "usefulness"]).withColumn("mode", modes)
    return rated.groupBy("mode").agg(
        F.count("*").alias("ratings"), *(share.alias(name) for name, share in shares.items())
    )


def _conditions() -> list[Column]:
    """Liking must be above the middle of the scale. For the others the middle is enough."""
    return [
        F.col("rating") > NEUTRAL,
        *(F.col(name) >= NEUTRAL for name in ("surprise", "novelty", "usefulness")),
    ]


def _share(*conditions: Column) -> Column:
    known = reduce(and_, (condition.isNotNull() for condition in conditions))
    return F.try_divide(F.count_if(reduce(and_, conditions)), F.count_if(known))
