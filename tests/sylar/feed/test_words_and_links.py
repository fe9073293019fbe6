from pyspark.sql import functions as F

from serendip.sylar.feed.naming import institution_phrase, mentions, place_phrase
from serendip.sylar.feed.stories import with_stories

TEXTS = {
    "Snow in MUNICH!": {"munich"},
    "back in munich": {"munich"},
    "Home again #munich": {"munich"},
    "Munich's mayor, in Zurich": {"munich", "zurich"},
    "Munichers and intelligence": set(),
    "See https://example.org/Munich": set(),
    "What a nice day": set(),
    "Off to new\nyork via St Louis": {"new york", "st louis"},
    "York is New": set(),
    "Jobs at Intel": {"intel"},
    "": set(),
}


def test_names_are_found_as_whole_words(spark):
    places = ["Munich, Germany", "Zürich", "Nice (France)", "New York, NY", "St. Louis", ".*"]
    phrases = spark.range(1).select(F.explode(F.lit(places)).alias("name")).select(place_phrase("name"))
    phrases = phrases.union(spark.sql("SELECT 'Intel Corp.' AS name").select(institution_phrase("name")))
    texts = spark.range(1).select(F.explode(F.lit(list(TEXTS))).alias("text"))
    found = mentions(texts.withColumn("post_id", F.col("text")), phrases.toDF("phrase")).collect()
    assert {text: {row.phrase for row in found if row.post_id == text} for text in TEXTS} == TEXTS


def test_shares_and_links_make_one_story(spark):
    posts = spark.sql(
        """VALUES
        ('a1', NULL, 'https://www.Example.org/x/?id=1&utm_source=app#top', 'First'),
        ('a2', 'a1', NULL, NULL), ('a3', 'a2', 'https://example.org/a3', 'Look'),
        ('a4', NULL, 'example.org/x?fbclid=9&id=1', NULL), ('b1', NULL, 'example.org/x?id=2', NULL),
        ('c1', 'c0', NULL, NULL), ('c2', 'c0', NULL, NULL), ('d1', 'd1', NULL, NULL)
        AS posts(post_id, original_id, url, text)"""
    )
    found = with_stories(posts, lambda rows: rows.localCheckpoint()).collect()
    stories = {" ".join(sorted(row.post_id for row in found if row.story == one.story)) for one in found}
    assert stories == {"a1 a2 a3 a4", "b1", "c0 c1 c2", "d1"}
    assert {row.post_id: row.text for row in found if row.text} == {
        "a1": "First",
        "a2": "First",
        "a3": "Look\nFirst",
    }
