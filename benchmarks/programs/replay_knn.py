"""RePlay's ItemKNN on Spark: fit and top 20, from Parquet whose ids are already numbers to Parquet."""

import sys

from pyspark.sql import SparkSession
from replay.data import Dataset, FeatureHint, FeatureInfo, FeatureSchema, FeatureType
from replay.models import ItemKNN
from replay.utils.session_handler import State
from timing import timed

spark = (
    SparkSession.builder.master("local[*]")
    .config("spark.driver.memory", "8g")
    .config("spark.sql.shuffle.partitions", "32")
    .getOrCreate()
)
State(spark)
schema = FeatureSchema(
    [
        FeatureInfo("user_idx", FeatureType.CATEGORICAL, FeatureHint.QUERY_ID),
        FeatureInfo("item_idx", FeatureType.CATEGORICAL, FeatureHint.ITEM_ID),
        FeatureInfo("rating", FeatureType.NUMERICAL, FeatureHint.RATING),
    ]
)
dataset = Dataset(schema, spark.read.parquet(sys.argv[1]), check_consistency=False, categorical_encoded=True)
with timed("replay"):
    ItemKNN().fit_predict(dataset, k=20).write.parquet(sys.argv[2])
