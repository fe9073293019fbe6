"""Adds surprises to the lists of any base recommender, and removes nothing."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.content.anomaly import AnomalySettings
from serendip.errors import InputError
from serendip.sylar.anomaly.finding import APPROACHES, RARITY
from serendip.warehouse.content.anomaly import TRACK_LISTS

_UNKNOWN_RECEPTIVENESS = 0.5
_PAIR = ["user_id", "track_id"]
_USER = "user_id"


def with_surprises(
    lists: DataFrame,
    surprises: DataFrame,
    settings: AnomalySettings,
    history: DataFrame | None = None,
    receptiveness: DataFrame | None = None,
) -> DataFrame:
    """Rows of `track_lists`. `lists` have `user_id`, `track_id`, and `rank` or else `score`.

    `surprises` are rows of `track_surprises`. `history` keeps heard tracks out of those that are for anyone.
    """
    base = _ordered(lists)
    allowed = _allowances(base, receptiveness, settings.max_added)
    known = base.select(_PAIR) if history is None else base.select(_PAIR).union(_ids(history, *_PAIR))
    offers = _offers(allowed, surprises).join(known, _PAIR, "anti")
    added = (
        offers.withColumn("turn", F.row_number().over(Window.partitionBy(_USER).orderBy("order")))
        .where(F.col("turn") <= F.col("allowance"))
        .select(*_PAIR, (F.col("turn") * settings.spacing + 0.5).alias("place"), "source", "reason")
    )
    kept = base.withColumns({"source": F.lit("base"), "reason": F.lit("chosen by the base recommender")})
    rank = F.row_number().over(Window.partitionBy(_USER).orderBy("place"))
    return kept.unionByName(added).withColumn("rank", rank).select(TRACK_LISTS.columns)


def _ids(rows: DataFrame, *names: str) -> DataFrame:
    return rows.select([F.col(name).cast("string") for name in names])


def _ordered(lists: DataFrame) -> DataFrame:
    """Each track's `place` from 1. One that is listed twice has the better of its places."""
    given = set(lists.columns)
    if not (given >= set(_PAIR) and given & {"rank", "score"}):
        raise InputError(
            f"The lists have {', '.join(lists.columns)}. Give user_id, track_id, and rank or score."
        )
    order = F.col("rank").cast("double") if "rank" in given else -F.col("score").cast("double")
    pairs = lists.groupBy([F.col(name).cast("string").alias(name) for name in _PAIR])
    place = F.row_number().over(Window.partitionBy(_USER).orderBy(F.asc_nulls_last("order"), "track_id"))
    return pairs.agg(F.min(order).alias("order")).select(*_PAIR, place.alias("place"))


def _allowances(base: DataFrame, receptiveness: DataFrame | None, most: int) -> DataFrame:
    """`user_id`, and the `allowance` of surprises."""
    users, share = base.where(F.col("place") == 1).select(_USER), F.lit(_UNKNOWN_RECEPTIVENESS)
    if receptiveness is not None:
        known = receptiveness.select(F.col(_USER).cast("string"), "receptiveness").dropna()
        users = users.join(known, _USER, "left")
        share = F.least(F.coalesce("receptiveness", share), F.lit(1))
    return users.select(_USER, F.round(share * most).alias("allowance"))


def _offers(users: DataFrame, surprises: DataFrame) -> DataFrame:
    """Each user's tracks, once each, with an `order`: their own approaches in turns, and then rarities."""
    is_rarity = F.col("approach") == RARITY
    own = users.join(surprises, _USER)
    general = users.crossJoin(F.broadcast(surprises.where(is_rarity).drop(_USER)))
    order = F.struct(is_rarity, "rank", F.array_position(F.lit(list(APPROACHES)), F.col("approach")))
    offer = F.struct(order.alias("order"), F.col("approach").alias("source"), "reason")
    first = own.unionByName(general).groupBy(*_PAIR, "allowance").agg(F.min(offer).alias("offer"))
    return first.select(*_PAIR, "allowance", "offer.*")
