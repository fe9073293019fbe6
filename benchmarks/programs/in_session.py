"""Times steps on a finished warehouse, Delta to Delta, in a session that is already running and warm."""

import shutil
import sys
from functools import partial
from pathlib import Path

from pyspark.sql import functions as F
from timing import timed

import serendip
from serendip.cli import main
from serendip.graph.covisits import npmi

warehouse, *steps = sys.argv[1:]
work = Path(warehouse).parent
spark = serendip.spark_session()
V2 = serendip.Settings(model="discovery_v2")


def read(table):
    return spark.read.format("delta").load(f"{warehouse}/{table}")


def write(frame):
    shutil.rmtree(work / "written", ignore_errors=True)
    frame.write.format("delta").save(str(work / "written"))


def stage(*arguments, model="discovery_v2"):
    main([*arguments, "--warehouse", warehouse, "--set", f"model={model}"])


def recommend(model="discovery_v2"):
    shutil.rmtree(f"{warehouse}/recommendations")
    stage("recommend", model=model)


def plain_neighbourhoods():
    theirs = read("incidence").withColumnRenamed("user_id", "neighbour_id")
    pairs = read("incidence").join(theirs, ["region", "poi_id"]).where("user_id != neighbour_id")
    write(pairs.groupBy("region", "user_id", "neighbour_id").count().where("count >= 10"))


def plain_covisits():
    visits = read("incidence")
    users = visits.groupBy("region").agg(F.count_distinct("user_id").alias("users"))
    a, b = (visits.select("region", "user_id", F.col("poi_id").alias(end)) for end in "ab")
    pairs = (
        a.join(b, ["region", "user_id"])
        .where("a < b")
        .groupBy("region", "a", "b")
        .count()
        .where("count >= 3")
    )
    for end, side in (("a", a), ("b", b)):
        pairs = pairs.join(side.groupBy("region", end).agg(F.count("*").alias(f"n_{end}")), ["region", end])
    write(pairs.join(users, "region").withColumn("npmi", npmi(*map(F.col, ("count", "n_a", "n_b", "users")))))


def als():
    from pyspark.ml.recommendation import ALS

    model = ALS(userCol="user_idx", itemCol="item_idx", implicitPrefs=True, seed=0).fit(
        spark.read.parquet(str(work / "numbered.parquet"))
    )
    write(model.recommendForAllUsers(20))


STEPS = {
    "recommend": recommend,
    "recommend_again": lambda: stage("recommend"),
    "recommend_api": lambda: write(
        serendip.recommend(read("incidence"), read("pois"), read("category_similarity"), V2)
    ),
    "neighbourhoods": lambda: stage("neighbourhoods", "--set", "alpha=10"),
    "covisits": lambda: stage("covisits"),
    "plain_neighbourhoods": plain_neighbourhoods,
    "plain_covisits": plain_covisits,
    "mllib_als": als,
}

# A step that is named twice reports its second time, so the first warms the session. A model's name
# is a step too.
for step in steps:
    with timed(step):
        STEPS.get(step, partial(recommend, step))()
