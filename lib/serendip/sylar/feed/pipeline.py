"""From posts, friendships and profiles to each user's feed: DataFrames in, DataFrames out."""

from datetime import UTC, datetime, timedelta
from functools import reduce
from typing import NamedTuple

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from serendip.config.content.feed import FeedSettings
from serendip.config.content.locality import GeotagSettings
from serendip.stages.backfill import is_later
from serendip.sylar.feed import categories, network
from serendip.sylar.feed.locations import distances, relevant_locations
from serendip.sylar.feed.naming import institution_phrase, mentions
from serendip.sylar.feed.ranking import ranked
from serendip.sylar.feed.stories import with_stories
from serendip.sylar.geotagging.locating import with_positions
from serendip.sylar.terms import learn_terms, term_vectors
from serendip.warehouse.content.feed import INSTITUTION_KINDS, RELEVANT_LOCATIONS
from serendip.warehouse.pieces import Keep
from serendip.wording import counted


class Feed(NamedTuple):
    locations: DataFrame
    feed: DataFrame
    notes: list[str]


def feed(
    posts: DataFrame,
    friendships: DataFrame,
    settings: FeedSettings,
    keep: Keep,
    *,
    interactions: DataFrame | None = None,
    profiles: DataFrame | None = None,
    as_of: datetime | None = None,
    geotag: GeotagSettings | None = None,
) -> Feed:
    """Rows of `relevant_locations` and `feed`, from inputs as `sylar.reading.social` gives them."""
    if as_of:
        posts = posts.where(~is_later(as_of))
        interactions = None if interactions is None else interactions.where(~is_later(as_of))
    is_recent, notes = _recency(posts, settings.days, as_of)
    parts, friends = network.parts_in(posts, interactions), keep(network.both_ways(friendships))
    activity = keep(network.activity(parts))
    # A text that was copied a thousand times does not make its words common.
    terms = learn_terms(posts.select("text").dropna().distinct())
    posts = keep(with_stories(posts.withColumn("recent", is_recent), keep))
    recent, contacts = posts.where("recent"), keep(network.contacts(parts, posts))
    circulation = keep(network.circulation(parts, posts, friends, settings.min_circulation))
    listed = [
        categories.tagged(recent, friends, contacts, settings),
        categories.circulated(recent, circulation, friends, contacts, settings),
        categories.general(recent, friends),
    ]
    if profiles is None:
        locations = posts.sparkSession.createDataFrame([], RELEVANT_LOCATIONS.schema)
        notes.append(
            "There are no profiles, so no post counts for its place or institution. Give --profiles."
        )
    else:
        near = relevant_locations(distances(profiles, friends, settings.nearby_km), settings)
        chosen = keep(categories.choices(near, settings))
        locations = chosen.select(*RELEVANT_LOCATIONS.columns)
        placed = _placed(posts, geotag or GeotagSettings())
        institutions = profiles.where(F.col("kind").isin(*INSTITUTION_KINDS))
        phrases = chosen.select("phrase").union(institutions.select(institution_phrase("name"))).distinct()
        named, active = keep(mentions(_searched(placed), phrases)), activity.where("active")
        listed += [
            categories.location_based(placed.where("recent"), named, chosen, friends, settings),
            categories.work_and_education_based(recent, named, institutions, active, friends, settings),
        ]
    vectors = term_vectors(posts.withColumnRenamed("post_id", "id"), terms).withColumnRenamed("id", "post_id")
    described = keep(
        posts.select("post_id", "author_id", "story", "timestamp", "recent").join(vectors, "post_id")
    )
    every = reduce(lambda first, second: first.unionByName(second), listed)
    return Feed(locations, ranked(every, activity, described, friends, settings.top_n), notes)


def _recency(posts: DataFrame, days: float, as_of: datetime | None) -> tuple[Column, list[str]]:
    """Whether a post is recent, and what the user should know of that."""
    time = F.unix_micros("timestamp")
    latest, undated = posts.agg(F.max(time), F.count_if(time.isNull())).collect()[0]
    if latest is None:
        return F.lit(True), ["No post has a time, so all count as recent."] if undated else []
    end = as_of or datetime.fromtimestamp(0, UTC) + timedelta(microseconds=latest)
    start = end - timedelta(days=days)
    notes = [f"Feeds hold posts from {_shown(start)} to {_shown(end)} UTC; feed.days and as_of set that."]
    notes += [f"Left {counted(undated, 'post')} without a time out of the feeds."] if undated else []
    return is_later(start), notes


def _shown(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M}"


def _placed(posts: DataFrame, settings: GeotagSettings) -> DataFrame:
    """Only the place of a recent post matters."""
    return with_positions(
        posts.withColumn("place", F.when(F.col("recent"), F.col("place"))), "place", settings
    )


def _searched(posts: DataFrame) -> DataFrame:
    """A name may be in the text, among the pages, or in a place that the gazetteer lacks."""
    text = F.concat_ws("\n", "text", "pages", F.when(F.isnull("latitude"), F.col("place")))
    return posts.select("post_id", text.alias("text"))
