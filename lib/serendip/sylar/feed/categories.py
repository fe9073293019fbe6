"""The categories of 6.6.3, as `user_id`, `post_id`, `category` (a number), `category_score` and `reason`."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.content.feed import FeedSettings
from serendip.sylar.feed.locations import within
from serendip.sylar.feed.naming import institution_phrase, place_phrase, short_name
from serendip.sylar.feed.network import offered
from serendip.sylar.feed.scores import institution_score, place_score, tie_score

CATEGORIES = ("LBS", "WEBS", "TS", "MTCS", "GS")

_BONDS = {
    "home": "you come from",
    "current": "you live",
    "visited": "you have been",
    "work": "you work or worked",
    "school": "you study or studied",
}


def choices(locations: DataFrame, settings: FeedSettings) -> DataFrame:
    """Relevant locations with their `score` and `phrase`. `choice` numbers a user's from the best."""
    best = Window.partitionBy("user_id").orderBy(
        F.desc("score"), F.isnotnull("friend_id"), F.asc_nulls_last("name"), "latitude", "longitude"
    )
    scored = locations.withColumn("score", place_score(F.col("kind"), F.col("distance_km"), settings))
    return scored.withColumns({"choice": F.row_number().over(best), "phrase": place_phrase("name")})


def location_based(
    recent: DataFrame, named: DataFrame, chosen: DataFrame, friends: DataFrame, settings: FeedSettings
) -> DataFrame:
    """LBS: posts that were tagged at one of the `chosen` locations, or that are `named` with one."""
    tagged = offered(recent.select("post_id", "author_id", "latitude", "longitude").dropna(), friends)
    points = chosen.select("user_id", "choice", "latitude", "longitude")
    points = points.toDF("user_id", "choice", "place_latitude", "place_longitude")
    # A name recurs with each position that some friend gave it.
    phrases = chosen.groupBy("user_id", "phrase").agg(F.min("choice").alias("choice"))
    naming = offered(named.join(recent.select("post_id", "author_id"), "post_id"), friends)
    # The least of one number is a hash aggregation, and that of a pair a sort.
    found = (
        within(tagged, points, settings.geotag_km)
        .select("user_id", "post_id", (2 * F.col("choice")).alias("way"))
        .union(
            naming.join(phrases, ["user_id", "phrase"]).select("user_id", "post_id", 2 * F.col("choice") + 1)
        )
        .groupBy("user_id", "post_id")
        .agg(F.min("way").alias("way"))
    )
    described = chosen.select("user_id", "choice", "score", _reasons().alias("reasons"))
    best = found.withColumn("choice", F.shiftright("way", 1)).join(described, ["user_id", "choice"])
    return _listed(best, "LBS", F.col("score"), F.col("reasons")[F.col("way") % 2])


def work_and_education_based(
    recent: DataFrame,
    named: DataFrame,
    institutions: DataFrame,
    active: DataFrame,
    friends: DataFrame,
    settings: FeedSettings,
) -> DataFrame:
    """WEBS: posts that name a user's employer or school. `active` is each user's own activity."""
    own = institutions.withColumn("phrase", institution_phrase("name"))
    named = named.join(own, "phrase", "semi")
    uses = active.join(named, "post_id").groupBy("user_id", "phrase").agg(F.count("*").alias("uses"))
    weighed = own.join(uses, ["user_id", "phrase"], "left").fillna(0, "uses")
    naming = offered(named.join(recent.select("post_id", "author_id"), "post_id"), friends)
    reason = F.concat(F.lit("Mentions "), "name", F.lit(", "), _where())
    score = institution_score(F.col("uses"), settings)
    return _listed(naming.join(weighed, ["user_id", "phrase"]), "WEBS", score, reason)


def tagged(recent: DataFrame, friends: DataFrame, contacts: DataFrame, settings: FeedSettings) -> DataFrame:
    """TS: posts that tag a page."""
    pages = F.substring(F.array_join(F.slice("pages", 1, 3), ", "), 1, 100)
    tagging = recent.where(F.size("pages") > 0).select("post_id", "author_id", pages.alias("pages"))
    return _by_tie(offered(tagging, friends), "TS", F.concat(F.lit("Tags "), "pages"), contacts, settings)


def circulated(
    recent: DataFrame, circulation: DataFrame, friends: DataFrame, contacts: DataFrame, settings: FeedSettings
) -> DataFrame:
    """MTCS: posts of a story that several friends have spread."""
    copies = recent.select("post_id", "author_id", "story").join(circulation, "story", "semi")
    seen = offered(copies, friends).join(circulation, ["user_id", "story"])
    fact = F.concat(F.lit("Shared by "), F.col("sharers").cast("string"), F.lit(" of your friends"))
    return _by_tie(seen, "MTCS", fact, contacts, settings)


def general(recent: DataFrame, friends: DataFrame) -> DataFrame:
    """GS: every post, which counts where it has no better category. Its reason depends on its content."""
    every = offered(recent.select("post_id", "author_id"), friends)
    return _listed(every, "GS", F.lit(0.0), F.lit(None).cast("string"))


def _by_tie(
    posts: DataFrame, category: str, fact: Column, contacts: DataFrame, settings: FeedSettings
) -> DataFrame:
    tied = posts.join(contacts, ["user_id", "author_id"], "left").fillna(0, "contacts")
    tie = F.when(F.col("contacts") == 0, "; it comes from a friend you have not been in touch with.")
    return _listed(tied, category, tie_score(F.col("contacts"), settings), F.concat(fact, tie.otherwise(".")))


def _reasons() -> Column:
    """For a post that is tagged at a location, and for one that names it.

    A friend's name for a place may be their address, so it is shown only where the post itself has it.
    """
    name, km = short_name("name"), F.round("distance_km").cast("int")
    own = F.concat_ws(", ", short_name("own_place"), _where())
    away, is_own = F.concat(km.cast("string"), F.lit(" km from "), own), km == 0
    return F.array(
        F.concat(
            F.lit("Posted in or near "), F.when(is_own, own).otherwise(F.concat(F.lit("a place "), away))
        ),
        F.concat(F.lit("Mentions "), name, F.lit(", "), F.when(is_own, _where()).otherwise(away)),
    )


def _where() -> Column:
    return F.coalesce(*(F.when(F.col("kind") == kind, f"where {bond}.") for kind, bond in _BONDS.items()))


def _listed(rows: DataFrame, category: str, score: Column, reason: Column) -> DataFrame:
    number = F.lit(CATEGORIES.index(category))
    return rows.select(
        "user_id", "post_id", number.alias("category"), score.alias("category_score"), reason.alias("reason")
    )
