"""The measures of Table 6.4."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from serendip.warehouse.content.locality import SCORES


def scores(suitable: DataFrame, pairs: DataFrame, algorithm: str) -> DataFrame:
    """How `suitable` agrees with `pairs` (doc_id, place_id, suits), and how a fair coin would.

    A measure with nothing to divide by is null.
    """
    said = suitable.select("doc_id", "place_id", F.lit(1.0).alias("said"))
    judged = pairs.join(said, ["doc_id", "place_id"], "left")
    answers = F.create_map(F.lit(algorithm), F.coalesce("said", F.lit(0.0)), F.lit("random"), F.lit(0.5))
    suits, yes = F.col("suits").cast("double"), F.col("yes")
    counts = {
        "true_positives": suits * yes,
        "false_positives": (1 - suits) * yes,
        "true_negatives": (1 - suits) * (1 - yes),
        "false_negatives": suits * (1 - yes),
    }
    tp, fp, tn, fn = map(F.col, counts)
    measures = {
        "accuracy": F.try_divide(tp + tn, tp + fp + tn + fn),
        "precision": F.try_divide(tp, tp + fp),
        "recall": F.try_divide(tp, tp + fn),
        "f1": F.try_divide(2 * tp, 2 * tp + fp + fn),
        "false_positive_rate": F.try_divide(fp, fp + tn),
    }
    return (
        judged.select("suits", F.explode(answers).alias("algorithm", "yes"))
        .groupBy("algorithm")
        .agg(*(F.sum(count).alias(name) for name, count in counts.items()))
        .withColumns(measures)
        .select(*SCORES.columns)
    )
