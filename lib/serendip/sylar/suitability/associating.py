"""Learns where persons and organisations belong from the places that documents name with them (4.1.5.3)."""

from collections.abc import Iterable

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.content.locality import SuitabilitySettings

# A location that the document names as well counts this many times.
_NAMED_WEIGHT = 2
# Shares are counted in whole parts of this, so that their sum does not depend on the order of adding.
_WHOLE = 2**30


def entity_number(kind: Column, name: str) -> Column:
    """A hash of an entity's kind and its name without case, punctuation or a leading article."""
    plain = F.regexp_replace(F.lower(F.trim(name)), r"^the\s|[^\p{L}\p{N}]+", "")
    return F.xxhash64(kind, plain).alias("number")


def mentions(entities: DataFrame, kinds: Iterable[str]) -> DataFrame:
    """Each document's distinct entities of these kinds, with an `ordinal` that counts them."""
    return (
        entities.where(F.col("kind").isin(*kinds))
        .repartition("doc_id")
        .groupBy("doc_id", entity_number(F.col("kind"), "entity"), F.col("kind").alias("origin"))
        .agg(F.min("entity").alias("entity"))
        .withColumn("ordinal", F.row_number().over(Window.partitionBy("doc_id").orderBy("number")))
    )


def associations(mentioned: DataFrame, named: DataFrame, most: int) -> DataFrame:
    """Each entity's `most` sites, with the documents that name both, and their total over all sites."""
    pair = F.struct("together", "site")
    return (
        mentioned.join(named, "doc_id")
        .select("number", "site")
        .repartition("number")
        .groupBy("number", "site")
        .agg(F.count("*").alias("together"))
        .groupBy("number")
        .agg(
            F.slice(F.sort_array(F.collect_list(pair), asc=False), 1, most).alias("sites"),
            F.sum("together").alias("total"),
        )
    )


def inferred(
    mentioned: DataFrame,
    named: DataFrame,
    corpus: tuple[DataFrame, DataFrame] | None,
    settings: SuitabilitySettings,
) -> DataFrame:
    """L_BP and L_BO: the best fraction of the sites that a document's entities go with, and at least one.

    `corpus` is the mentions and named locations to learn from. Without one, each document learns from the
    others. A site is put down to the entity that gave it the largest share.
    """
    fractions = settings.thresholds.fractions
    fraction = F.create_map(*(F.lit(one) for pair in fractions.items() for one in pair))[F.col("origin")]
    candidates = Window.partitionBy("doc_id", "origin").orderBy(F.desc("score"), "site")
    count = F.count("*").over(candidates.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing))
    # The greatest of one number is a hash aggregation, and that of a pair a sort.
    strongest = F.max(F.col("share") * _WHOLE + F.col("ordinal")) % _WHOLE
    learned = associations(*(corpus or (mentioned, named)), settings.max_associations)
    return (
        _shares(mentioned, named, learned, counts_itself=not corpus)
        .groupBy("doc_id", "origin", "site")
        .agg(F.sum("share").alias("score"), strongest.alias("ordinal"))
        .withColumns({"rank": F.row_number().over(candidates), "wanted": F.floor(count * fraction)})
        .where(F.col("rank") <= F.greatest(F.lit(1), "wanted"))
        .join(mentioned, ["doc_id", "origin", "ordinal"])
        .select("doc_id", "site", "origin", "entity")
    )


def _shares(mentioned: DataFrame, named: DataFrame, learned: DataFrame, counts_itself: bool) -> DataFrame:
    """For each entity of a document, each site's share of its co-occurrences in other documents."""
    own = named.groupBy("doc_id").agg(F.collect_list("site").alias("own"))
    is_named = F.coalesce(F.array_contains("own", F.col("site")), F.lit(False))
    together, total = F.col("together"), F.col("total")
    if counts_itself:
        together, total = together - is_named.cast("int"), total - F.coalesce(F.array_size("own"), F.lit(0))
    share = F.floor(together / total * F.when(is_named, _NAMED_WEIGHT).otherwise(1) * _WHOLE)
    return (
        mentioned.select("doc_id", "number", "origin", "ordinal")
        .join(learned, "number")
        .repartition("doc_id")
        .join(own, "doc_id", "left")
        .select("doc_id", "origin", "ordinal", "own", "total", F.inline("sites"))
        .where(together > 0)
        .select("doc_id", "origin", "site", "ordinal", share.alias("share"))
    )
