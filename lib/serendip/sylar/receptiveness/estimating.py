"""One figure for each user from whichever traits are known, and how the traits go with serendipity."""

from collections.abc import Sequence
from functools import reduce

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from serendip.config.content.ratings import ReceptivenessSettings
from serendip.sylar.receptiveness import traits
from serendip.sylar.receptiveness.items import Items, spread
from serendip.sylar.receptiveness.serendipity import WEIGHTS, encounters
from serendip.warehouse.content.ratings import RECEPTIVENESS
from serendip.warehouse.pieces import Keep

# The correlations of section 6.3.4. A spread stands in for the diversity of interests.
TRAITS = {
    "unpredictability": 0.579,
    "curiosity": 0.296,
    "interest_variance": -0.393,
    "interest_diversity": 0.445,
    "story_spread": 0.445,
    "track_spread": 0.445,
}
# The belief that a user is like any other weighs as much as the weakest trait.
_PRIOR = 0.3


def receptiveness(
    history: DataFrame,
    settings: ReceptivenessSettings,
    keep: Keep,
    *,
    items: Sequence[Items] = (),
    interests: DataFrame | None = None,
    predicted_ratings: DataFrame | None = None,
) -> DataFrame:
    """Rows of `receptiveness`, for everyone with a history or interests."""
    known, unstated = [traits.curiosity(history)], history
    if predicted_ratings is not None:
        known.append(traits.unpredictability_by_ratings(predicted_ratings))
    if interests is not None:
        known.append(traits.variety(interests))
        unstated = history.join(interests, "user_id", "anti")
        if items:
            known.append(traits.unpredictability_by_interests(history, interests, items))
    known += [traits.as_trait(spread(unstated, of, settings, keep), f"{of.kind}_spread") for of in items]
    users = combined(keep(reduce(lambda first, second: first.union(second), known)), settings)
    met = users.join(encounters(history), "user_id", "left").fillna(0, ["reviews", *WEIGHTS])
    return met.select(RECEPTIVENESS.columns)


def combined(known: DataFrame, settings: ReceptivenessSettings) -> DataFrame:
    """`receptiveness` and a column for each trait, from rows of traits.

    A trait's standing is tanh of its z-score among the users. It counts by its weight in `TRAITS`, and for
    less where it rests on few observations or there are few other users to compare with.
    """
    # Curiosity is a count, with a long tail.
    level = F.when(F.col("trait") == "curiosity", F.log1p("value")).otherwise(F.col("value"))
    norms = known.groupBy("trait", "basis").agg(
        F.avg(level).alias("mean"), F.stddev(level).alias("deviation"), (F.count("*") - 1).alias("peers")
    )
    standing = F.when(F.col("deviation") > 1e-6, F.tanh((level - F.col("mean")) / F.col("deviation")))
    weights = F.create_map(*(F.lit(cell) for entry in TRAITS.items() for cell in entry))
    weight = weights[F.col("trait")] * _trust("evidence", settings) * _trust("peers", settings)
    # Where a trait has two bases, "interests" sorts first.
    row = F.struct("basis", "value", weight.alias("weight"), standing.alias("standing"))
    chosen = (
        known.join(F.broadcast(norms), ["trait", "basis"])
        .groupBy("user_id", "trait")
        .agg(F.min(row).alias("row"))
    )
    lean = F.sum(F.col("row.weight") * F.col("row.standing")) / (F.sum(F.abs("row.weight")) + _PRIOR)
    return chosen.groupBy("user_id").agg(
        F.round(0.5 + F.coalesce(lean, F.lit(0.0)) / 2, 6).alias("receptiveness"),
        *(F.max(F.when(F.col("trait") == trait, F.col("row.value"))).alias(trait) for trait in TRAITS),
    )


def correlations(users: DataFrame) -> DataFrame:
    """Pearson's, with Eq. 6.1, for rows of `receptiveness`. Null for under three users, or for a constant."""
    pairs = users.unpivot("serendipity", [*TRAITS, "receptiveness"], "trait", "value").dropna()
    pearson = F.try_divide(F.covar_samp("value", "serendipity"), F.stddev("value") * F.stddev("serendipity"))
    return pairs.groupBy("trait").agg(
        F.when(F.count("*") > 2, F.round(pearson, 6)).alias("correlation"), F.count("*").alias("users")
    )


def _trust(count: str, settings: ReceptivenessSettings) -> Column:
    return F.try_divide(count, F.col(count) + settings.evidence)
