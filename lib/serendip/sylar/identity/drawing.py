"""Texts at random for each place, without pairing every place with every text."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from serendip.sylar.synthesis.frames import drawn

_DECK = 10_000


def at_random(texts: DataFrame, places: DataFrame, count: int, seed: int) -> DataFrame:
    """For each place and pool, `count` different texts or all that there are, numbered by `order`.

    `texts` has pool, doc_id and text_id, and `places` pool and place_id. A pool is shuffled once, and each
    place cuts that deck somewhere else.
    """
    pool = Window.partitionBy("pool")
    deck = (
        texts.groupBy("pool", "text_id")
        .agg(F.min("doc_id").alias("doc_id"))
        .withColumn("card", F.row_number().over(pool.orderBy(drawn(seed, "doc_id"))))
        .where(F.col("card") <= _DECK)
    )
    sizes = texts.groupBy("pool").agg(F.least(F.count_distinct("text_id"), F.lit(_DECK)).alias("cards"))
    cut = F.pmod(F.xxhash64(F.lit(seed), "place_id", "pool"), "cards")
    return (
        places.join(sizes, "pool")
        .withColumn("order", F.explode(F.sequence(F.lit(1), F.least("cards", F.lit(count)))))
        .withColumn("card", (cut + F.col("order")) % F.col("cards") + 1)
        .join(deck, ["pool", "card"])
        .select("place_id", "pool", "doc_id", "order")
    )
