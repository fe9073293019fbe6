import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from serendip.config.content.anomaly import AnomalySettings
from serendip.sylar.anomaly import rules
from serendip.sylar.anomaly.finding import anomalies_under, findings_in
from serendip.sylar.anomaly.sound import Sound
from serendip.sylar.anomaly.stock import Stock
from serendip.sylar.anomaly.tags import Tags

FEATURES = ["energy", "tempo"]
SCHEMA = pa.schema(
    {"track_id": pa.string(), "name": pa.string(), "tags": pa.string(), "vector": pa.list_(pa.float64())}
)


def catalogue(**kinds):
    """Each kind is a number of tracks, their tags and their sound."""
    rows = [
        {"track_id": f"{kind}{n}", "name": f"{kind} no. {n}", "tags": tags, "vector": sound}
        for kind, (count, tags, sound) in kinds.items()
        for n in range(count)
    ]
    return pa.Table.from_pylist(rows, SCHEMA)


TRACKS = catalogue(
    rock=(40, "Rock, guitar", [0.8, 120]),
    polka=(5, "polka, accordion", None),
    hymn=(5, None, [0.1, 60]),
    rave=(5, "techno", [0.9, 200]),
)
ROCK = [f"rock{n}" for n in range(30)]


def findings(heard, tracks=TRACKS, **chosen):
    wanted, by_id = AnomalySettings(**chosen), {row["track_id"]: row for row in tracks.to_pylist()}
    rows = [by_id[track] | {"owner": owner} for owner, own in heard.items() for track in own]
    table = pa.Table.from_pylist(rows, SCHEMA.append(pa.field("owner", pa.string())))
    return findings_in(table, Stock.of(tracks, FEATURES, wanted), wanted, personal=True).to_pylist()


def ids(found, approach):
    return [row["track_id"] for row in found if row["approach"] == approach]


def test_the_numbers_are_the_dissertations_at_1000_tracks_and_shrink_by_the_square_root():
    assert [rules.cluster_count(10, tracks) for tracks in (3, 50, 250, 1000, 9000)] == [2, 3, 5, 10, 10]
    assert [rules.scaled(20, tracks) for tracks in (10, 250, 1000, 2000)] == [2, 10, 20, 40]


@pytest.mark.parametrize(
    ("method", "expected"), [("kmeans", ["polka0"]), ("gmm", ["hymn0"]), ("combined", ["polka0", "hymn0"])]
)
def test_each_method_finds_its_odd_track_and_the_combination_both(method, expected):
    found = findings({"ann": [*ROCK, "polka0", "hymn0"]}, method=method)
    assert [(row["track_id"], row["rule"]) for row in found if row["rule"]] == [
        (track, "small_cluster") for track in expected
    ]


def test_side_tastes_take_turns_and_new_ground_is_the_rest_of_what_is_strange():
    found = findings({"ann": [*ROCK, "polka0", "hymn0"]})
    assert ids(found, "side_taste") == [f"{kind}{n}" for n in range(1, 5) for kind in ("polka", "hymn")]
    assert sorted(ids(found, "new_ground")) == [f"rave{n}" for n in range(5)]
    assert [row["reason"] for row in found if row["approach"] == "side_taste"][:2] == [
        "tagged like polka no. 0, which stands out in your listening with its tags accordion, polka",
        "sounds like hymn no. 0, which stands out in your listening with its low energy and low tempo",
    ]


def test_a_taste_without_anomalies_has_only_new_ground_and_a_handful_has_nothing():
    found = findings({"ann": ROCK, "bob": ["rock0", "polka0", "hymn0"]}, top_n=3)
    assert [(row["owner"], row["approach"], row["rank"]) for row in found] == [
        ("ann", "new_ground", rank) for rank in (1, 2, 3)
    ]
    assert not any(row["track_id"].startswith("rock") for row in found)


def fitted(tracks, sense, **chosen):
    with rules.many_small_fits():
        return sense.fit(sense.points(tracks)[1], AnomalySettings(**chosen))


def rules_of(tracks, sense, norm):
    return [rules.RULES[rule] for rule in norm.judge(sense.points(tracks)[1]).rule]


def test_at_most_20_of_1000_tracks_are_far_from_their_centre():
    odd = {f"odd{n}-": (1, "rock," + ",".join(f"{n}.{m}" for m in range(n + 1)), None) for n in range(30)}
    tracks = catalogue(rock=(485, "rock", None), pop=(485, "pop", None), **odd)
    tags = Tags.learn(tracks)
    assert rules_of(tracks, tags, fitted(tracks, tags, clusters=2)) == [""] * 980 + ["far"] * 20


def test_a_small_cluster_must_also_be_distant():
    many = "a,b,c,d,e,f,g,h,i"
    varied = {f"v{n}-": (1, f"{many},own{n},other{n}", None) for n in range(40)}
    tracks = catalogue(**varied, near=(2, many, None), polka=(2, "polka", None))
    tags = Tags.learn(tracks)
    assert rules_of(tracks, tags, fitted(tracks, tags, clusters=100))[-4:-2] == ["", ""]
    assert rules_of(tracks, tags, fitted(tracks, tags))[-2:] == ["small_cluster"] * 2


def test_a_sound_between_two_components_or_far_from_both_is_anomalous():
    tracks = catalogue(slow=(50, None, [0.5, 60]), fast=(50, None, [0.5, 180]))
    sound = Sound.learn(tracks, FEATURES)._replace(deviations=np.array([np.inf, 200]))
    new = catalogue(slow=(1, None, [0.5, 65]), middling=(1, None, [0.5, 120]), wild=(1, None, [0.5, 900]))
    assert rules_of(new, sound, fitted(tracks, sound, components=2)) == ["", "between", "far"]


def test_the_catalogue_has_its_own_anomalies():
    tracks = catalogue(rock=(40, "rock", None), pop=(40, "pop", None), polka=(1, "polka", None))
    norms = Stock.of(tracks, [], AnomalySettings()).norms(AnomalySettings())
    (found,) = anomalies_under(norms, tracks).to_pylist()
    assert (found["owner"], found["track_id"]) == (None, "polka0")
    assert found["reason"] == "one of a small group apart from the rest, with its tag polka"
    assert not len(anomalies_under(norms, catalogue(mute=(1, None, [1, 2]))))


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(1, 40))
def test_offers_are_unheard_and_depend_neither_on_order_nor_on_other_users(seed, count):
    random = np.random.default_rng(seed)
    tags = [",".join(random.choice(list("abcdef"), random.integers(4))) or None for _ in range(60)]
    sounds = [random.integers(3, size=2) * 1.0 if random.random() < 0.7 else None for _ in tags]
    tracks = catalogue(**{f"t{n}-": (1, *both) for n, both in enumerate(zip(tags, sounds, strict=True))})
    heard = list(random.permutation(tracks["track_id"].to_pylist()))
    alone = findings({"bob": heard[:count]}, tracks, min_tracks=3)
    together = findings({"bob": heard[:count][::-1], "ann": heard[20:]}, tracks, min_tracks=3)
    assert alone == [row for row in together if row["owner"] == "bob"]
    offered = ids(alone, "side_taste") + ids(alone, "new_ground")
    assert len(set(offered) - set(heard[:count])) == len(offered)
