"""The self-join behind `covisits` and `neighbourhoods`: the pairs of members that share enough sets.

Users share POIs, and POIs share users. A set of n members makes n² / 2 pairs, so each region's few largest
sets, its hubs, make most of the work. A member carries its hubs as the bits of one integer, which lets the
join leave many of them out and still count exactly.
"""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

_HUBS = 64


def overlaps(memberships: DataFrame, at_least: int) -> DataFrame:
    """From distinct rows of (region, member, set), the members `a < b` that have `at_least` sets `shared`."""
    entries = _worth_joining(_with_hubs(memberships), at_least).repartition("region", "set")
    a, b = entries.alias("a"), entries.alias("b").hint("shuffle_hash")
    meetings = (
        a.join(b, ["region", "set"])
        .where(F.col("a.member") < F.col("b.member"))
        .select(
            "region",
            F.col("a.member").alias("a"),
            F.col("b.member").alias("b"),
            F.col("a.in_hub"),
            F.bit_count(F.col("a.hubs").bitwiseAND(F.col("b.hubs"))).alias("common_hubs"),
        )
    )
    # Most pairs meet once, so counting them before the shuffle as well would only fill the memory.
    return (
        meetings.repartition("a", "region")
        .groupBy("a", "b", "region")
        .agg((F.max("common_hubs") + F.count_if(~F.col("in_hub"))).alias("shared"))
        .where(F.col("shared") >= at_least)
        .select("region", "a", "b", "shared")
    )


def both_ways(a: str, b: str, named: tuple[str, str]) -> Column:
    """In a `select`, makes two rows of a pair: columns `a` and `b` under the new names, and the reverse."""
    pairs = (
        F.struct(F.col(one).alias(named[0]), F.col(other).alias(named[1])) for one, other in ((a, b), (b, a))
    )
    return F.inline(F.array(*pairs))


def _with_hubs(memberships: DataFrame) -> DataFrame:
    """Adds `hub`: 0 for the region's largest set, 1 for the next, and null past the last hub."""
    by_size = Window.partitionBy("region").orderBy(F.desc("count"), "set")
    hubs = (
        memberships.groupBy("region", "set")
        .count()
        .withColumn("place", F.row_number().over(by_size))
        .where(F.col("place") <= _HUBS)
        .select("region", "set", (F.col("place") - 1).alias("hub"))
    )
    return memberships.join(F.broadcast(hubs), ["region", "set"], "left")


def _worth_joining(memberships: DataFrame, at_least: int) -> DataFrame:
    """Leaves out members with too few sets, and each member's `at_least - 1` largest hubs.

    No pair is lost. One that shares only hubs shares `at_least` of them, and the smallest of those stays.
    """
    largest_first = Window.partitionBy("member", "region").orderBy(F.asc_nulls_last("hub"))
    member = largest_first.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)
    has_enough_sets = F.col("sets") >= at_least
    is_spared = F.col("in_hub") & (F.col("place") < at_least)
    columns = {
        "in_hub": F.col("hub").isNotNull(),
        "place": F.row_number().over(largest_first),
        "sets": F.count("*").over(member),
        "hubs": F.coalesce(F.bit_or(F.expr("shiftleft(1L, hub)")).over(member), F.lit(0)),
    }
    return (
        memberships.withColumns(columns)
        .where(has_enough_sets & ~is_spared)
        .select("region", "set", "member", "in_hub", "hubs")
    )
