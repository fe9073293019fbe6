"""What newcomers to a region have liked in other regions."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from serendip.models.region import NEWCOMER_POIS


def tastes_elsewhere(counts: DataFrame, pois: DataFrame, regions: list[str]) -> DataFrame:
    """For each newcomer to one of `regions`, their number of POIs of each category in all other regions."""
    visits = counts.toDF("region", "user_id", "poi_id", "checkins").where("checkins > 0")
    newcomers = (
        visits.groupBy("user_id", "region")
        .count()
        .withColumn("regions", F.count("*").over(Window.partitionBy("user_id")))
        .where((F.col("count") <= NEWCOMER_POIS) & (F.col("regions") > 1) & F.col("region").isin(regions))
        .select("user_id", F.col("region").alias("new_region"))
    )
    categories = pois.where(F.col("category").isNotNull()).select("region", "poi_id", "category")
    return (
        visits.join(newcomers.hint("shuffle_hash"), "user_id")
        .where(F.col("region") != F.col("new_region"))
        .join(categories.hint("shuffle_hash"), ["poi_id", "region"])
        .groupBy(F.col("new_region").alias("region"), "user_id", "category")
        .agg(F.count("*").alias("pois"))
    )
