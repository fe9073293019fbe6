"""Who went where, and how often."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F


def incidence(checkins: DataFrame) -> DataFrame:
    """Each user's number of check-ins at each POI."""
    return checkins.groupBy("region", "user_id", "poi_id").agg(F.count("*").alias("checkins"))
