"""The privacy guards, for the tables that are made by joins."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from serendip.categories import category_key_column
from serendip.config.settings import PrivacySettings


def allowed_pois(incidence: DataFrame, pois: DataFrame, privacy: PrivacySettings) -> DataFrame:
    """The POIs with enough visitors and no excluded category, with their visitors and check-ins."""
    excluded = [category_key_column(F.lit(name)) for name in privacy.exclude_categories]
    return (
        incidence.groupBy("region", "poi_id")
        .agg(F.count("*").alias("visitors"), F.sum("checkins").alias("checkins"))
        .where(F.col("visitors") >= privacy.min_visitors)
        .join(pois.where(category_key_column(F.col("category")).isin(excluded)), ["region", "poi_id"], "anti")
        .select("region", "poi_id", "visitors", "checkins")
    )
