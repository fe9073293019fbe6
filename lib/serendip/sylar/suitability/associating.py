"""Learns where persons and organisations belong from the places that documents name with them (4.1.5.3)."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.content.locality import SuitabilitySettings, Thresholds

# A location that the document names as well counts this many times.
_NAMED_WEIGHT = 2
# Shares are counted in whole parts of this, so that their sum does not depend on the order of adding.
_WHOLE = 2**30
# Many people answer to one word, so this many documents are taken to put such a name elsewhere.
_UNSEEN_NAMESAKES = 2
_FIRM_DOCUMENTS = 3


def entity_number(kind: Column, name: str) -> Column:
    """A hash of an entity's kind and its name without case, punctuation or a leading article."""
    plain = F.regexp_replace(F.lower(F.trim(name)), r"^the\s|[^\p{L}\p{N}]+", "")
    return F.xxhash64(kind, plain).alias("number")


def mentions(entities: DataFrame, thresholds: Thresholds) -> DataFrame:
    """Each document's distinct names, `whole` or in part, with an `ordinal` that counts them."""
    whole = entity_number(F.col("kind"), "entity")
    numbers = F.array(whole)
    if thresholds.partial_names:
        numbers = F.when(F.col("kind") == "organisation", F.concat(numbers, _word_pairs())).otherwise(numbers)
    return (
        entities.where(F.col("kind").isin(*thresholds.fractions))
        .repartition("doc_id")
        .select("doc_id", F.col("kind").alias("origin"), "entity", F.posexplode(numbers))
        .groupBy("doc_id", F.col("col").alias("number"), "origin")
        .agg(F.min("entity").alias("entity"), F.bool_or(F.col("pos") == 0).alias("whole"))
        .withColumn("ordinal", F.row_number().over(Window.partitionBy("doc_id").orderBy("number")))
    )


def _word_pairs() -> Column:
    """Hashes of each two adjacent words, by which "Carle Foundation" meets "Carle Foundation Hospital"."""
    pairs = F.regexp_extract_all(F.lower("entity"), F.lit(r"(?U)\b(?=(\w+\W+\w+))"))
    return F.transform(pairs, lambda pair: F.xxhash64(F.regexp_replace(pair, r"(?U)\W+", " ")))


def lessons(mentioned: DataFrame, named: DataFrame) -> DataFrame:
    """For each name in a document that names places, the sites that it is `taught` there."""
    return mentioned.select("doc_id", "number").join(_sites_of(named, "taught"), "doc_id")


def associations(taught: DataFrame, most: int) -> DataFrame:
    """Each name's `most` sites with the documents that name both, their total, and the name's documents."""
    pair = F.struct("together", "site")
    return (
        taught.repartition("number")
        .select("number", F.posexplode("taught"))
        .groupBy("number", F.col("col").alias("site"))
        .agg(F.count("*").alias("together"), F.count_if(F.col("pos") == 0).alias("documents"))
        .groupBy("number")
        .agg(
            F.slice(F.sort_array(F.collect_list(pair), asc=False), 1, most).alias("sites"),
            F.sum("together").alias("total"),
            F.sum("documents").alias("documents"),
        )
    )


def inferred(
    mentioned: DataFrame, named: DataFrame, taught: DataFrame, settings: SuitabilitySettings
) -> DataFrame:
    """L_BP and L_BO: the best fraction of the sites that a document's entities go with, and at least one.

    A site is put down to the entity that gave it the largest share. It is `firm` if several documents
    name it with one of the whole names.
    """
    fractions = settings.thresholds.fractions
    fraction = F.create_map(*(F.lit(one) for pair in fractions.items() for one in pair))[F.col("origin")]
    candidates = Window.partitionBy("doc_id", "origin").orderBy(F.desc("score"), "site")
    count = F.count("*").over(candidates.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing))
    # The greatest of one number is a hash aggregation, and that of a pair a sort.
    strongest = F.max(F.col("share") * _WHOLE + F.col("ordinal")) % _WHOLE
    return (
        _shares(mentioned, named, taught, settings)
        .groupBy("doc_id", "origin", "site")
        .agg(F.sum("share").alias("score"), strongest.alias("ordinal"), F.bool_or("firm").alias("firm"))
        .withColumns({"rank": F.row_number().over(candidates), "wanted": F.floor(count * fraction)})
        .where(F.col("rank") <= F.greatest(F.lit(1), "wanted"))
        .join(mentioned, ["doc_id", "origin", "ordinal"])
        .select("doc_id", "site", "origin", "entity", "firm")
    )


def _shares(
    mentioned: DataFrame, named: DataFrame, taught: DataFrame, settings: SuitabilitySettings
) -> DataFrame:
    """For each name in a document, each site's share of its co-occurrences in other documents."""
    together = F.col("together") - _has_site("taught").cast("int")
    total = F.col("total") - F.coalesce(F.array_size("taught"), F.lit(0))
    one_word = (F.col("origin") == "person") & ~F.col("entity").contains(" ")
    documents = (
        F.col("documents")
        - F.col("taught").isNotNull().cast("int")
        + one_word.cast("int") * _UNSEEN_NAMESAKES
    )
    share = F.floor(together / total * F.when(_has_site("own"), _NAMED_WEIGHT).otherwise(1) * _WHOLE)
    firm = F.col("whole") & (together >= _FIRM_DOCUMENTS)
    return (
        mentioned.join(taught, ["doc_id", "number"], "left")
        .join(associations(taught, settings.max_associations), "number")
        .repartition("doc_id")
        .join(_sites_of(named, "own"), "doc_id", "left")
        .select(*mentioned.columns, "own", "taught", "total", "documents", F.inline("sites"))
        .where((together > 0) & (together >= settings.thresholds.min_share * documents))
        .select("doc_id", "origin", "site", "ordinal", share.alias("share"), firm.alias("firm"))
    )


def _sites_of(named: DataFrame, column: str) -> DataFrame:
    return named.groupBy("doc_id").agg(F.collect_list("site").alias(column))


def _has_site(column: str) -> Column:
    return F.coalesce(F.array_contains(column, F.col("site")), F.lit(False))
