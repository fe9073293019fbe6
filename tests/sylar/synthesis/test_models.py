import numpy as np
import pyarrow as pa
import pytest
from scipy.optimize import approx_fprime
from sklearn.decomposition import LatentDirichletAllocation

from serendip.config.content.music import SynthesisSettings
from serendip.errors import InputError, WarehouseError
from serendip.sylar.synthesis.choosing import BySound, ByTags
from serendip.sylar.synthesis.content import ContentModel
from serendip.sylar.synthesis.examples import Examples, Pairs
from serendip.sylar.synthesis.model import Synthesis
from serendip.sylar.synthesis.neural import NeuralModel
from serendip.sylar.synthesis.scale import Scale
from serendip.sylar.synthesis.sides import Side
from serendip.sylar.synthesis.topics import Topics
from serendip.sylar.synthesis.validation import cross_validate, folds_by_text, measures
from serendip.sylar.synthesis.verdicts import VERDICTS, nearest_tracks, verdicts
from serendip.sylar.synthesis.words import word_counts

SETTINGS = SynthesisSettings(topics=2, neighbours=5, folds=4, top_n=2)
TEXTS = ["goal match striker league", "funeral grief mourning loss"] * 10


@pytest.fixture(scope="module")
def planted():
    """Sport suits loud music and not quiet, and grief the reverse. One feature never varies."""
    text, suits = np.tile(np.arange(20), 2), np.repeat([True, False], 20)
    loudness = np.where((text % 2 == 0) == suits, 90.0, 50.0) + np.random.default_rng(0).normal(0, 1, 40)
    pairs = Pairs(text, np.column_stack([np.full(40, 0.1), loudness]), suits)
    topics = Topics.learn(TEXTS, 2, seed=0)
    return Synthesis.learn(["fixed", "loudness"], topics, topics.of(TEXTS), pairs, SETTINGS), pairs


def test_stored_topics_infer_as_scikit_learn_does(planted):
    topics = planted[0].topics
    counts = word_counts(TEXTS, topics.vocabulary)
    expected = (
        LatentDirichletAllocation(2, doc_topic_prior=1, max_iter=50, random_state=0)
        .fit(counts)
        .transform(counts)
    )
    assert topics.of(TEXTS) == pytest.approx(expected, abs=1e-6)


def test_the_content_model_is_equation_4_1():
    topics = np.array([[1.0, 0], [0.6, 0.8], [0, 1], [0, 1]])
    pairs = Pairs(np.array([0, 1, 1, 2, 3]), np.array([[10.0], [20], [40], [999], [999]]), np.ones(5, bool))
    model = ContentModel.learn(pairs.by_text(topics), SynthesisSettings(neighbours=2))
    expected = (1 * 10 + 0.6 * 20 + 0.6 * 40) / (1 + 0.6 + 0.6)
    assert model.music_for(np.array([[0.5, 0]])).item() == pytest.approx(expected)


def test_backpropagation_gives_the_gradient_of_the_error():
    random = np.random.default_rng(0)
    examples = Examples(random.random((6, 2)), random.random((6, 3)), np.arange(1, 7))

    def error(weights):
        return NeuralModel(weights[:12].reshape(3, 4), weights[12:].reshape(5, 3)).error(examples, 0.7)

    weights = random.normal(size=27)
    expected = approx_fprime(weights, lambda weights: error(weights)[0])
    assert np.concatenate(error(weights)[1], axis=None) == pytest.approx(expected, abs=1e-3)


def test_the_network_learns_what_no_line_can():
    topics, music = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[0.0], [1], [1], [0]])
    model = NeuralModel.learn(Examples(topics, music, np.full(4, 100)), SynthesisSettings(weight_decay=0.001))
    assert model.music_for(topics) == pytest.approx(music, abs=0.05)


def test_a_gap_between_the_sides_stays_only_as_far_as_it_beats_chance():
    suits, noise = np.repeat([True, False], 100), np.tile([-1.0, 1], 100)

    def gap(size):
        features = Pairs(np.arange(200), (noise + size * suits)[:, None], suits).without_chance_gap().features
        return features[suits].mean() - features[~suits].mean()

    assert gap(0.1) == pytest.approx(0)
    assert gap(2) == pytest.approx(1.98)


def test_a_side_is_trusted_only_where_its_pattern_holds_for_other_texts():
    random = np.random.default_rng(0)
    topics, settings = random.dirichlet([1, 1], 200), SynthesisSettings(neighbours=3)
    real, imagined = (
        Side.learn(ContentModel, Examples(topics, music, np.ones(200)), settings).trust
        for music in (topics, random.normal(size=(200, 10)))
    )
    assert real > 0.95 > 0.25 > imagined


def test_distances_run_from_0_to_1_whatever_the_units_and_outliers():
    scale = Scale.of(np.array([[1.0, 10, 7], [2, 20, 7], [3, 1e9, 7]]))
    lowest, middle, highest = scale.standard(np.array([[0.0, 0, 0], [2, 20, 7], [9, 1e12, 9]]))
    squared = np.square([highest - lowest, middle - lowest]).sum(axis=1)
    assert scale.distances(squared) == pytest.approx([1, 0.5], abs=1e-3)


def test_a_feature_weighs_less_for_having_copies():
    """Nine copies have the variance 9, which half whitening divides by (9 + 1) / 2."""
    features = np.indices((21, 21)).reshape(2, -1).T[:, [0] * 9 + [1]] - 10
    origin, copied, single = Scale.of(features).standard(np.array([[0] * 10, [5] * 9 + [0], [0] * 9 + [5]]))
    assert np.square(copied - origin).sum() / np.square(single - origin).sum() == pytest.approx(1.8, rel=0.01)


def test_only_the_music_that_goes_with_the_topics_is_explained():
    topics = np.array([[1.0, 0], [1, 0], [0, 1], [0, 1]])
    music = np.array([[2.0, 9], [2, -7], [4, 9], [4, -7]])
    explained = Examples(topics, music, np.ones(4)).explained_music(3)
    assert explained == pytest.approx(np.array([[2, 1], [2, 1], [4, 1], [4, 1]]))


def test_the_nearer_side_decides_if_it_is_near_enough():
    positive, negative = np.array([0.1, 0.3, 0.5, 0.5, 0.1]), np.array([0.5, 0.5, 0.1, 0.3, 0.1])
    found = [VERDICTS[verdict] for verdict in verdicts(positive, negative, 0.2)]
    assert found == ["matched", "neutral", "unsuitable", "neutral", "unsuitable"]


def test_each_verdict_keeps_its_nearest_tracks_and_the_earlier_wins_a_tie():
    positive, negative = (
        np.array([[0.3, 0.1, 0.3, 0.9, 0.2, 0.7]]),
        np.array([[0.8, 0.8, 0.8, 0.4, 0.1, 0.6]]),
    )
    tracks, distances = nearest_tracks(positive, negative, 0.5, 2)
    assert tracks[0].tolist() == [[1, 0], [5, -1], [4, 3]]
    assert distances[0].tolist() == [[0.1, 0.3], [0.7, np.inf], [0.1, 0.4]]


def test_measures_of_a_plain_case():
    answer, suits = np.array([1, 1, 1, 0, 0], bool), np.array([1, 0, 0, 1, 0], bool)
    assert measures(answer, suits) == {"accuracy": 0.4, "precision": 1 / 3, "recall": 0.5, "f_measure": 0.4}


def test_cross_validation_finds_a_planted_link_and_keeps_a_text_in_one_fold(planted):
    synthesis, pairs = planted
    for held in folds_by_text(pairs, 4, seed=0):
        assert not set(pairs.text[held]) & set(pairs.text[~held])
    rows = cross_validate(synthesis, synthesis.topics.of(TEXTS), pairs, SETTINGS).to_pylist()
    found = {row["model"]: (row["value"], row["improvement"]) for row in rows if row["metric"] == "accuracy"}
    assert found["random"] == found["always"] == (0.5, 0)
    assert min(found["content"][0], found["neural"][0]) > 0.9


@pytest.mark.parametrize("model", ["content", "neural"])
def test_a_stored_model_gives_music_for_new_texts(planted, model):
    stored = Synthesis.from_table(planted[0].to_table())
    texts = pa.table({"id": ["sad", "foreign"], "text": ["Grief, and mourning.", "Tere hommikust"]})
    tracks = pa.table({"track_id": ["loud", "quiet"], "vector": [[0.1, 90], [7, 50.0]]})
    (chosen,) = BySound(stored, SETTINGS.model_copy(update={"model": model})).choose(texts, tracks)
    assert chosen.select(["id", "verdict", "track_id"]).to_pydict() == {
        "id": ["sad"] * 2,
        "verdict": ["matched", "unsuitable"],
        "track_id": ["quiet", "loud"],
    }
    assert "grief" in chosen["reason"][0].as_py()


def test_a_damaged_model_and_other_features_are_refused(planted):
    with pytest.raises(WarehouseError, match="lacks 'format'"):
        Synthesis.from_table(planted[0].to_table().slice(1))
    with pytest.raises(InputError, match="they lack fixed; it does not know tempo"):
        planted[0].check_features(["loudness", "tempo"])


def test_tags_match_by_the_words_that_they_share():
    words = ["jazz, trumpet", "folk, fishing, river", "river, techno"]
    texts = pa.table({"id": ["a"], "text": ["Fishing on the river is banned"]})
    chooser = ByTags.learn(texts["text"].to_pylist(), words, SETTINGS)
    (chosen,) = chooser.choose(texts, pa.table({"track_id": ["x", "y", "z"], "words": words}))
    assert chosen["track_id"].to_pylist() == ["y", "z", "x"]
    assert chosen["verdict"].to_pylist() == ["matched", "matched", "neutral"]
    assert chosen["reason"][0].as_py() == "chosen by tags, which share with the text: fishing, river"
