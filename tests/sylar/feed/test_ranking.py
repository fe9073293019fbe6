import numpy as np
import pyarrow as pa
import pytest

from serendip.sylar.feed.categories import CATEGORIES
from serendip.sylar.feed.ranking import feeds

ROWS = pa.schema(
    {
        "user_id": pa.string(),
        "post_id": pa.string(),
        "category": pa.int32(),
        "category_score": pa.float64(),
        "reason": pa.string(),
        "active": pa.bool_(),
    }
)


def post(name, story, terms=(), time=0):
    weights = [len(terms) ** -0.5 for _ in terms]
    return {
        "post_id": name,
        "author_id": "a",
        "story": story,
        "time": time,
        "terms": terms,
        "weights": weights,
    }


def offer(name, category="GS", score=0.0, reason=None, user="me"):
    listed = {"category": CATEGORIES.index(category), "category_score": score, "reason": reason}
    return {"user_id": user, "post_id": name, **listed}


def part(name, active=True):
    return {"user_id": "me", "post_id": name, "active": active}


def ranked(rows, posts, top_n=10):
    found = feeds(top_n, pa.Table.from_pylist(rows, ROWS), pa.Table.from_pylist(posts))
    return found.sort_by([("user_id", "ascending"), ("rank", "ascending")]).to_pydict()


def test_the_score_is_the_category_score_plus_the_cosine_to_the_centroid():
    posts = [post(str(n), n, terms) for n, terms in enumerate([[0], [1], [2], [0, 1], [0], [2], []])]
    rows = [part("0"), part("1"), part("2", active=False), part("gone"), *map(offer, "3456")]
    found = ranked([*rows, offer("4", "LBS", 0.6, "Near."), offer("4", "TS", 0.2, "Tags.")], posts)
    assert found["post_id"] == ["4", "3", "5", "6"]
    assert found["content_score"] == pytest.approx([0.5**0.5, 1, 0, 0])
    assert found["score"] == pytest.approx([0.6 + 0.5**0.5, 1, 0, 0])
    assert found["category"] == ["LBS", "GS", "GS", "GS"]
    assert found["reason"][:3] == [
        "Near.",
        "Has words in common with what you post and like.",
        "A friend's post.",
    ]


@pytest.mark.parametrize("seed", range(3))
def test_a_story_comes_once_and_ties_are_settled_whatever_the_order(seed):
    stories = {"a": 1, "b": 1, "c": 2, "d": 3, "e": 3, "f": 4, "g": 5, "h": 6}
    posts = [
        post(name, story, [0] if name == "d" else [], time=name == "h") for name, story in stories.items()
    ]
    rows = [part("d"), *map(offer, "abcefgh"), offer("e", user="you")]
    rows += [offer("b", "WEBS", 0.6, "Z."), offer("b", "WEBS", 0.6, "Y."), offer("b", "TS", 0.6, "X.")]
    shuffled = np.random.default_rng(seed).permutation
    found = ranked(list(shuffled(rows)), list(shuffled(posts)), top_n=4)
    assert (found["post_id"], found["rank"]) == (["b", "h", "c", "f", "e"], [1, 2, 3, 4, 1])
    assert found["reason"][0] == "Y."


def test_a_user_who_took_part_in_everything_has_no_feed():
    assert ranked([part("a"), offer("a")], [post("a", 1, [0])])["post_id"] == []
    assert ranked([part("a")], [post("a", 1, [0])])["post_id"] == []
