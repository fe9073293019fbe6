import random
from itertools import product

import pytest

from commands import serendip, table
from serendip.config.content.ratings import ReceptivenessSettings
from serendip.sylar.receptiveness.estimating import receptiveness
from serendip.sylar.receptiveness.items import tagged
from serendip.warehouse.content.listening import HISTORY
from serendip.warehouse.content.music import TRACKS
from sylar.ratings.rows import frame, keep

pytestmark = pytest.mark.integration

THEMES = ("harbour", "glacier", "vineyard")


@pytest.fixture(scope="module")
def rated(spark, tmp_path_factory):
    """Synthetic. A story names few of its place's words, and each user likes the stories of one place."""
    folder, chance = tmp_path_factory.mktemp("rated"), random.Random(0)
    words = ["".join(letters) for letters in product("bcdfghk", repeat=3)]
    documents, history = ["doc_id,text,latitude,longitude"], ["user,story,rating,surprise,mode"]
    for place, story in product(range(3), range(30)):
        text = chance.sample(words[30 * place : 30 * place + 30], 3) + chance.sample(words[90:], 10)
        documents.append(f"{place}-{story},{THEMES[place] * (story < 5)} {' '.join(text)},10,{30 * place}")
    for user, place in product(range(12), range(3)):
        for story in chance.sample(range(30), 4):
            rating = 7 if user % 3 == place else 1
            history.append(f"u{user},{place}-{story},{rating},{chance.randint(1, 7)},discover")
    interests = [
        "Listener;Topic;Score",
        *(f"u0;{theme.title()};{4 * (theme == 'harbour')}" for theme in THEMES),
    ]
    files = {
        "documents": documents,
        "history": [*history, "new,0-0,4,,"],
        "interests": [*interests, "ida;Art;3"],
    }
    for name, lines in files.items():
        (folder / name).with_suffix(".csv").write_text("\n".join(lines))
    options = {
        "ingest": ("--documents", folder / "documents.csv"),
        "identity": (),
        "history": ("--history", folder / "history.csv", "--set", "history.scale=[1,7]"),
        "ratings": (),
        "receptiveness": ("--interests", folder / "interests.csv", "--set", "receptiveness.scale=[0,4]"),
    }
    for stage, own in options.items():
        serendip("sylar", stage, "--warehouse", folder / "out", *own, model=None)
    return lambda name: table(folder / "out", name).to_pandas()


def test_pi_cbf_finds_a_planted_place_effect(rated):
    scores = rated("rating_scores").pivot(index="method", columns="metric", values="value")
    assert list(scores.rmse.sort_values().index) == ["pi_cbf", "cbf", "user_mean", "random"]
    assert scores.rmse.user_mean == pytest.approx(6 * (12 / 11) * (2 / 9) ** 0.5, abs=0.02)
    assert scores.coverage.cbf < scores.coverage.pi_cbf == 1


def test_every_user_has_a_receptiveness_from_what_is_known(rated):
    users = rated("receptiveness").set_index("user_id")
    assert len(users) == 14
    assert users.receptiveness.between(0.1, 0.9).all()
    assert users.loc["u0"][["interest_diversity", "reviews"]].tolist() == [1 / 4, 12]
    assert users.story_spread.isna().to_dict() == {user: user in ("u0", "new", "ida") for user in users.index}
    assert sorted(rated("seren_scores").ratings) == [144, 145]
    assert rated("receptiveness_correlations").set_index("trait").users.receptiveness == 12


def test_plays_alone_tell_a_wide_taste_from_a_narrow_one(spark):
    genres = ("jazz", "metal", "folk", "opera")
    tracks = [{"track_id": f"{genre}{n}", "tags": genre} for genre in genres for n in range(4)]
    heard = {"wide": [f"{genre}0" for genre in genres], "narrow": [f"jazz{n}" for n in range(4)]}
    history = [{"user_id": user, "track_id": id, "plays": 3} for user, ids in heard.items() for id in ids]
    items = [tagged(frame(spark, TRACKS, [*tracks, {"track_id": "untagged"}]), keep)]
    found = receptiveness(frame(spark, HISTORY, history), ReceptivenessSettings(), keep, items=items)
    narrow, wide = found.orderBy("user_id").collect()
    assert (narrow.track_spread, wide.track_spread) == (0, 1)
    assert narrow.receptiveness < 0.5 < wide.receptiveness
