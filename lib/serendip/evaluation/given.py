"""Readies lists that were made elsewhere for scoring beside Serendip's own."""

from collections.abc import Collection

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from serendip.errors import InputError
from serendip.warehouse.pieces import Keep
from serendip.warehouse.tables import TABLES
from serendip.wording import counted

UNNAMED = "external"

_MAX_MODELS = 20
_LIST = ["user_id", "region", "model"]


def given_lists(
    lists: DataFrame, split: DataFrame, top_n: int, taken: Collection[str], origin: str, keep: Keep | None
) -> tuple[DataFrame, list[str]]:
    """Rows of `evaluation_lists` and their models, from `user_id`, `poi_id` and `rank` or `score`.

    `model` and `region` are optional. A place that is repeated in a list counts once, at its best rank.
    """
    if not {"rank", "score"} & set(lists.columns):
        raise InputError(f"{origin} has neither a rank nor a score, so its lists have no order. Add one.")
    columns = {
        name: F.col(name) if name in lists.columns else F.lit(None)
        for name in (*_LIST, "poi_id", "rank", "score")
    }
    lists = lists.select(
        *(
            value.cast("double" if name in ("rank", "score") else "string").alias(name)
            for name, value in columns.items()
        )
    )
    lists = _placed(lists.withColumn("model", F.coalesce("model", F.lit(UNNAMED))), split)
    lists = keep(lists) if keep else lists
    _refuse_unknown(lists, origin)
    best_first = Window.partitionBy(_LIST).orderBy(
        F.asc_nulls_last("rank"), F.desc_nulls_last("score"), "poi_id"
    )
    ranked = (
        lists.groupBy(*_LIST, "poi_id")
        .agg(F.min("rank").alias("rank"), F.max("score").alias("score"))
        .withColumns({"rank": F.row_number().over(best_first), "source": F.lit(UNNAMED)})
        .where(F.col("rank") <= top_n)
    )
    rest = [name for name in TABLES["evaluation_lists"].columns if name not in ranked.columns]
    return ranked.withColumns(dict.fromkeys(rest, F.lit(None))), _models(lists, taken, origin)


def _placed(lists: DataFrame, split: DataFrame) -> DataFrame:
    """Gives each row the region that both its user and its POI are in, or null."""
    places, people = (split.select("region", name).distinct() for name in ("poi_id", "user_id"))
    numbered = lists.withColumnRenamed("region", "stated").distinct()
    homes = (
        numbered.join(places, "poi_id")
        .join(people, ["user_id", "region"])
        .where(F.col("stated").isNull() | (F.col("stated") == F.col("region")))
    )
    homeless = numbered.exceptAll(homes.select(numbered.columns))
    return homes.unionByName(homeless, allowMissingColumns=True).drop("stated")


def _refuse_unknown(lists: DataFrame, origin: str) -> None:
    """Leaving them out would shorten the lists, and so flatter their precision."""
    example = F.min(F.struct("user_id", "poi_id"))
    count, first = lists.where(F.col("region").isNull()).agg(F.count("*"), example).collect()[0]
    if count:
        raise InputError(
            f"{origin} has {counted(count, 'row')} whose user and POI share no region of the check-ins, "
            f"such as user {first.user_id!r} and POI {first.poi_id!r}. Make the lists from `split`."
        )


def _models(lists: DataFrame, taken: Collection[str], origin: str) -> list[str]:
    models = sorted(row.model for row in lists.select("model").distinct().limit(_MAX_MODELS + 1).collect())
    if not 0 < len(models) <= _MAX_MODELS:
        amount = f"more than {_MAX_MODELS} models, the limit" if models else "no rows"
        raise InputError(f"{origin} has {amount}. Check that it is the table of lists.")
    if both := set(models) & set(taken):
        raise InputError(
            f"{origin} has lists of {min(both)}, which is evaluated as well. Rename it there, or take it out "
            "of evaluate.models."
        )
    return models
