import json

import pytest

from commands import attempt, serendip, table

pytestmark = pytest.mark.integration

PROFILES = """user_id,kind,name,latitude,longitude
me,current,"Munich, Germany",,
me,visited,Barcelona,41.39,2.16
me,work,Intel,,
me,school,Acme College,,
ann,home,"Erfurt, Germany",,
ann,visited,Istanbul,41.01,28.95
stranger,home,Augsburg,48.37,10.9
"""
FRIENDSHIPS = "user1,user2\nme,ann\nann,me\nbob,me\ncy,me\nstranger,ann\n"
INTERACTIONS = """user,post,type,time
me,liked,Like,
me,copy-of-seen,comment,
bob,mine,like,
cy,viral-1,Retweet,
stranger,viral-1,share,
stranger,lonely,share,
me,munich,like,2024-06-01
me,unknown,like,
"""
POSTS = {
    "mine": ("me", "Saxophone jazz at Intel", {"created_at": "2023-01-01T10:00:00Z"}),
    "munich": ("ann", "Snow in Munich", {}),
    "erfurt": ("cy", "Market", {"place": "Erfurt"}),
    "fair": ("cy", "Erfurt fair", {}),
    "beach": ("bob", "Beach", {"lat": 41.38, "lon": 2.19}),
    "college": ("ann", "Acme College reunion", {}),
    "intel": ("ann", "Intel hires", {}),
    "page": ("bob", "Great", {"pages": ["Vinyl Club", "Radio"]}),
    "viral-1": ("ann", "Holiday declared", {"url": "https://example.org/holiday"}),
    "viral-2": ("bob", None, {"original_id": "viral-1"}),
    "jazz": ("cy", "Jazz saxophones", {}),
    "lonely": ("cy", "Istanbul and Augsburg", {}),
    "liked": ("bob", "Kittens", {}),
    "with-me": ("bob", "Munich party", {"tagged_users": ["cy", "me"]}),
    "seen": ("ann", "Munich floods", {"url": "https://example.org/flood"}),
    "copy-of-seen": ("stranger", "Floods", {"url": "http://example.org/flood/"}),
    "strange": ("stranger", "Munich", {}),
    "old": ("ann", "Munich", {"created_at": "2024-05-04T10:00:00Z"}),
    "later": ("ann", "Munich", {"created_at": "2024-05-11T10:00:00Z"}),
    "undated": ("ann", "Munich", {"created_at": None}),
}


def options(folder, **texts):
    for name, text in texts.items():
        (folder / name).write_text(text)
    return [*(part for name in texts for part in (f"--{name}", folder / name)), "--warehouse", folder / "out"]


@pytest.fixture(scope="module")
def finished_feed(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("feed")
    posts = "\n".join(
        json.dumps({"id": name, "author": author, "text": text, "created_at": "2024-05-09T10:00:00Z", **more})
        for name, (author, text, more) in POSTS.items()
    )
    given = options(
        folder, profiles=PROFILES, posts=posts, friendships=FRIENDSHIPS, interactions=INTERACTIONS
    )
    said = serendip("sylar", "feed", *given, "--set", "as_of=2024-05-10", model=None)
    return folder / "out", " ".join(said.split())


def mine(warehouse, name):
    return [row for row in table(warehouse, name).to_pylist() if row["user_id"] == "me"]


def test_each_category_has_its_score_and_its_reason(finished_feed):
    rows = mine(finished_feed[0], "feed")
    assert {
        row["post_id"]: (row["category"], round(row["category_score"], 3), row["reason"]) for row in rows
    } == {
        "munich": ("LBS", 0.6, "Mentions Munich, where you live."),
        "erfurt": ("LBS", 0.072, "Posted in or near a place 318 km from Munich, where you live."),
        "fair": ("LBS", 0.072, "Mentions Erfurt, 318 km from Munich, where you live."),
        "beach": ("LBS", 0.4, "Posted in or near Barcelona, where you have been."),
        "college": ("WEBS", 0.6, "Mentions Acme College, where you study or studied."),
        "intel": ("WEBS", 0.2, "Mentions Intel, where you work or worked."),
        "page": ("TS", 0.1, "Tags Vinyl Club, Radio."),
        "viral-1": (
            "MTCS",
            0.6,
            "Shared by 3 of your friends; it comes from a friend you have not been in touch with.",
        ),
        "jazz": ("GS", 0, "Has words in common with what you post and like."),
        "lonely": ("GS", 0, "A friend's post."),
    }
    rows.sort(key=lambda row: row["rank"])
    scores = [row["category_score"] + row["content_score"] for row in rows]
    assert [row["score"] for row in rows] == sorted(scores, reverse=True)
    assert [row["rank"] for row in rows] == list(range(1, 11))


def test_relevant_locations_are_ones_own_and_those_of_friends_nearby(finished_feed):
    rows = mine(finished_feed[0], "relevant_locations")
    assert {(row["name"], row["friend_id"], row["own_place"], round(row["distance_km"])) for row in rows} == {
        ("Munich, Germany", None, "Munich, Germany", 0),
        ("Barcelona", None, "Barcelona", 0),
        ("Erfurt, Germany", "ann", "Munich, Germany", 318),
    }


def test_the_command_says_what_it_left_out(finished_feed):
    _, said = finished_feed
    assert "from 2024-05-04 23:59 to 2024-05-10 23:59 UTC" in said
    assert "Left 1 post without a time out" in said
    assert "lack the post_id of 1 interaction" in said


def test_posts_and_friendships_are_enough_even_without_a_word(spark, tmp_path):
    """NA is no link, original or page, which would make the two posts one story or give them a category."""
    posts = "post_id,user_id,text,mentions,url,original_id,tags\np1,ann,,,NA,NA,NA\np2,ann,!,@cy @me,NA,NA,\n"
    given = options(tmp_path, posts=posts, friendships="user_id,friend_id\nann,me\n")
    assert "No post has a time" in serendip("sylar", "feed", *given, model=None)
    assert [(row["post_id"], row["score"]) for row in mine(tmp_path / "out", "feed")] == [("p1", 0)]
    assert not len(table(tmp_path / "out", "relevant_locations"))


def test_posts_need_an_author(spark, tmp_path):
    given = options(tmp_path, posts="post_id,text\np1,Hello\n", friendships=FRIENDSHIPS)
    result = attempt("sylar", "feed", *given, model=None)
    assert result.code == 1
    assert "content_columns.posts.author_id" in result.output
    assert not (tmp_path / "out/feed").exists()
