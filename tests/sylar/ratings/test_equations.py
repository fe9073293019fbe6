import numpy as np
import pytest

from serendip.config.content.ratings import RatingSettings
from serendip.sylar.ratings.answering import Role, answers
from sylar.ratings.rows import arrow, at, vector

ROWS = (
    "role int, user_id string, doc_id string, rating double, surprise double, place bigint, "
    "latitude double, longitude double"
)
VECTORS = (
    "doc_id string, identity_id string, latitude double, longitude double, similarity double, "
    "terms array<int>, weights array<float>"
)
STORIES = {"fish": (1, 0, 0), "dance": (0, 1, 0), "both": (3, 4, 0), "snow": (0, 0, 1)}
HARBOUR = {"identity_id": "harbour", **at(5, 95), "similarity": 0.5, **vector(1, 0, 0)}
ALPS = {"identity_id": "alps", **at(46, 8), "similarity": 0.5, **vector(0, 0, 1)}
ANN = [("ann", "fish", 1.0), ("ann", "dance", 0.0)]


def ask(asked, heard=(), local=(), stories=STORIES, general=(HARBOUR, ALPS), hold_out=False, **settings):
    """Each is a list of (user, story, rating), all at the harbour."""
    roles = {Role.ASKED: asked, Role.HEARD: heard, Role.ABOUT_PLACE: local, Role.GIVEN_AT_PLACE: local}
    rows = [
        {"role": role, "user_id": user, "doc_id": story, "rating": rating, "place": 7, **at(5.1, 95.2)}
        for role, triples in roles.items()
        for user, story, rating in triples
    ]
    vectors = [*general, *({"doc_id": name, **vector(*values)} for name, values in stories.items())]
    chosen = RatingSettings(**settings)
    return answers(arrow(ROWS, rows), arrow(VECTORS, vectors), chosen, hold_out).to_pylist()


def one(story, *known, **options):
    return ask([("ann", story, None)], *known, **options)[0]


def test_eq_6_3_weighs_ratings_by_cosines():
    assert one("both", ANN)["cbf"] == pytest.approx((1 * 0.6 + 0 * 0.8) / (0.6 + 0.8), abs=1e-6)


def test_eq_6_4_adds_each_rated_story_s_cosine_to_the_place():
    assert one("both", ANN)["pi_cbf"] == pytest.approx(
        (1 * (0.6 + 1) + 0 * (0.8 + 0)) / (1.6 + 0.8), abs=1e-6
    )


def test_eq_6_5_takes_the_ratings_of_others_and_their_weighted_identity():
    # Fish weighs 3 and dance 1 + 3, so the identity is (0.6, 0.8), and θ is (0.6 + 0.8 + 0.8) / 3.
    local = [("bob", "fish", 0.5), ("cy", "dance", 0.0), ("di", "dance", 0.5)]
    fish = one("fish", [], local, margin=0)
    assert fish["pi_cbf"] == pytest.approx((0.5 * 1.6 + 0 * 0.8 + 0.5 * 0.8) / (1.6 + 0.8 + 0.8))
    assert (fish["cbf"], fish["user_mean"], fish["is_unusual"]) == (None, None, True)
    assert not one("dance", [], local, margin=0)["is_unusual"]
    assert one("dance", [], local)["is_unusual"]
    assert not one("both", [], local)["is_unusual"]


def test_two_raters_are_too_few_to_speak_for_a_place():
    local = [("bob", "dance", 1.0), ("bob", "snow", 1.0), ("cy", "dance", 1.0)]
    assert one("dance", [], local)["pi_cbf"] is None
    assert one("dance", [], local, min_raters=2)["pi_cbf"] == 1
    assert one("both", ANN, local + ANN) == one("both", ANN)


def test_the_mean_stands_in_for_a_story_like_no_other():
    assert one("snow", ANN)["cbf"] == one("unknown", ANN)["cbf"] == 0.5


def test_likeness_is_to_what_was_heard_and_not_disliked():
    assert one("both", ANN)["likeness"] == pytest.approx(0.6)
    assert one("fish", [*ANN, ("ann", "snow", None)])["likeness"] == pytest.approx(0.5**0.5, abs=1e-6)
    assert one("fish", ANN[1:])["likeness"] is None


def test_a_general_identity_s_member_is_judged_by_its_cosine_to_the_rest():
    member = {"doc_id": "member", "identity_id": "harbour", "similarity": 0.1, **vector(1, 0, 0)}
    general = (HARBOUR, ALPS, member, member | {"doc_id": "stranger", "identity_id": "alps"})
    unusual = [one(story, general=general)["is_unusual"] for story in ("member", "stranger", "fish", "both")]
    assert unusual == [True, False, False, True]


def test_nothing_is_known_without_vectors():
    assert set(one("fish", stories={}, general=()).values()) == {"ann", "fish", None}


@pytest.mark.parametrize("min_raters", [1, 3, 9])
def test_holding_a_rating_out_is_the_same_as_never_having_had_it(min_raters):
    random = np.random.default_rng(0)
    stories = {f"d{n}": np.r_[random.random(8) * (random.random(8) < 0.4), np.eye(9)[n]] for n in range(9)}
    ratings = [
        (f"u{user}", f"d{story}", random.integers(5) / 4)
        for user, count in enumerate((1, 2, 4, 7))
        for story in random.permutation(9)[:count]
    ]
    options = {"stories": stories, "min_raters": min_raters, "margin": 0}
    for held, found in zip(ratings, ask(ratings, ratings, ratings, hold_out=True, **options), strict=True):
        others = [rating for rating in ratings if rating != held]
        expected = ask([held], others, others, **options)[0]
        assert found | {"likeness": 0} == pytest.approx(expected | {"likeness": 0}, abs=2e-6)
