"""Divides each user's check-ins into a training part and a test part."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from serendip.errors import MissingDataError


def split(checkins: DataFrame) -> DataFrame:
    """Each user's first ⌈0.7 n⌉ check-ins in a region train, unless a `part` column has split them."""
    part = F.col("part") if "part" in checkins.columns else F.lit(None).cast("string")
    if not checkins.where(F.col("timestamp").isNull() & part.isNull()).isEmpty():
        raise MissingDataError(
            "Evaluation tests on each user's latest check-ins, and these have no times. Ingest check-ins "
            "with a time column, or files that are already split, with --train and --test."
        )
    history = Window.partitionBy("user_id", "region").orderBy("timestamp", "poi_id")
    total = F.count("*").over(history.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing))
    is_early = (F.row_number().over(history) - 1).cast("long") * 10 < total * 7
    return (
        checkins.withColumn("part", F.coalesce(part, F.when(is_early, "train").otherwise("test")))
        .groupBy("region", "user_id", "poi_id")
        .agg(*(F.count_if(F.col("part") == name).alias(f"{name}_checkins") for name in ("train", "test")))
        .select("region", "user_id", "poi_id", "train_checkins", "test_checkins")
    )


def training_incidence(split: DataFrame) -> DataFrame:
    return split.where(F.col("train_checkins") > 0).select(
        "region", "user_id", "poi_id", F.col("train_checkins").alias("checkins")
    )
