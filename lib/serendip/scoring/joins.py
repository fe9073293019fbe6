"""DISCOVERY by Spark joins alone: the readable form, for a city or an audit."""

from collections.abc import Mapping

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from serendip.categories import category_key_column
from serendip.config import Settings
from serendip.graph.covisits import all_covisits
from serendip.graph.guards import allowed_pois
from serendip.graph.neighbourhoods import neighbourhoods
from serendip.graph.overlaps import both_ways
from serendip.graph.similarity import CategorySimilarity
from serendip.models import Model
from serendip.models.thresholds import NOVEL_FROM, UNEXPECTED_BELOW
from serendip.warehouse.tables import as_declared

# Spark sorts quickly only where the first key differs, so the region comes last.
USER = ["user_id", "region"]
POI = ["poi_id", "region"]
PAIR = ["poi_id", "user_id", "region"]

# A city has millions of sums, and each partition's must fit in memory.
_PARTITIONS = 128


def discovery_by_joins(
    models: Mapping[str, Model],
    incidence: DataFrame,
    pois: DataFrame,
    similarity: CategorySimilarity,
    settings: Settings,
) -> DataFrame:
    """The top POIs that are relevant and unexpected (Eq. 9), and novel if the model asks for it (Eq. 10)."""
    categories = pois.select(*POI, category_key_column(F.col("category")).alias("category"))
    neighbours = neighbourhoods(incidence, settings.alpha)
    candidates = (
        relevant(incidence, neighbours)
        .join(allowed_pois(incidence, pois, settings.privacy), POI)
        .transform(with_mean_npmi, incidence.join(neighbours, USER, "semi"), all_covisits(incidence))
        .join(categories, POI, "left")
        .join(novelties(incidence, categories, similarity), [*USER, "category"], "left")
        .withColumn("model", F.explode(F.array(*map(F.lit, models))))
    )
    unexpected = F.col("mean_npmi") < UNEXPECTED_BELOW
    novel = F.col("novelty") >= NOVEL_FROM
    needs_novelty = F.col("model").isin([name for name, model in models.items() if model.needs])
    by_checkins = Window.partitionBy(*USER, "model").orderBy(F.desc("checkins"), "poi_id")
    return (
        candidates.where(unexpected & (novel | ~needs_novelty))
        .withColumn("rank", F.row_number().over(by_checkins))
        .where(F.col("rank") <= settings.top_n)
        .withColumns({"score": F.col("checkins"), "source": F.lit("model")})
        .transform(as_declared, "recommendations")
    )


def relevant(incidence: DataFrame, neighbours: DataFrame) -> DataFrame:
    """The POIs that a user's neighbours visited and the user did not (Eq. 1)."""
    theirs = incidence.withColumnRenamed("user_id", "neighbour_id")
    return (
        neighbours.join(theirs, ["neighbour_id", "region"])
        .groupBy(PAIR)
        .agg(F.count("*").cast("int").alias("neighbour_visitors"))
        .join(incidence, PAIR, "anti")
    )


def with_mean_npmi(candidates: DataFrame, incidence: DataFrame, covisits: DataFrame) -> DataFrame:
    """Eq. 4. A pair that was never co-visited counts -1, so the others are summed as NPMI + 1."""
    pairs = covisits.select("region", "npmi", both_ways("poi_a", "poi_b", named=("own", "poi_id")))
    sums = (
        incidence.withColumnRenamed("poi_id", "own")
        .hint("shuffle_hash")
        .join(pairs, ["own", "region"])
        .repartition(_PARTITIONS, *USER)
        .groupBy(PAIR)
        .agg(F.sum(F.col("npmi") + 1).alias("above_never"))
    )
    sizes = incidence.groupBy(USER).agg(F.count("*").alias("own_pois"))
    mean = F.coalesce("above_never", F.lit(0.0)) / F.col("own_pois") - 1
    return (
        candidates.hint("shuffle_hash")
        .join(sums, PAIR, "left")
        .join(sizes, USER)
        .withColumn("mean_npmi", mean)
    )


def novelties(incidence: DataFrame, categories: DataFrame, similarity: CategorySimilarity) -> DataFrame:
    """Each category's mean distance from a user's POIs (Eq. 6 and 7)."""
    table = similarity.as_frame(incidence.sparkSession)
    return (
        incidence.join(categories.withColumnRenamed("category", "category_a"), POI)
        .join(F.broadcast(table), "category_a")
        .groupBy(*USER, F.col("category_b").alias("category"))
        .agg(F.avg(1 - F.col("similarity")).alias("novelty"))
    )
