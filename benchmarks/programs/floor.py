"""The floor: plain Spark starts, parses Foursquare check-ins and writes them to one Delta table."""

import sys

from delta import configure_spark_with_delta_pip
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

LAYOUTS = {
    "city": "user string, venue string, category_id string, category string, "
    "lat double, lon double, offset int, time string",
    "world": "user string, venue string, time string, offset int",
}

layout, checkins, output = sys.argv[1:]
builder = (
    SparkSession.builder.master("local[*]")
    .config("spark.driver.memory", "4g")
    .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
    .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
)
spark = configure_spark_with_delta_pip(builder).getOrCreate()
rows = spark.read.csv(checkins, sep="\t", schema=LAYOUTS[layout])
time = F.try_to_timestamp(F.substring("time", 5, 26), F.lit("MMM dd HH:mm:ss Z yyyy"))
rows.withColumn("time", time).write.format("delta").save(output)
