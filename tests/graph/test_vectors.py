import runpy
import sys
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import spacy

from serendip.errors import SetupError
from serendip.graph.vectors import category_similarity


@pytest.fixture(scope="module")
def compass(tmp_path_factory):
    """A spaCy model of four words whose cosines are plain."""
    language = spacy.blank("en")
    for word, vector in {"north": (0, 1), "east": (1, 0), "south": (0, -1), "West": (-1, 0)}.items():
        language.vocab.set_vector(word, np.array(vector, dtype=np.float32))
    folder = tmp_path_factory.mktemp("compass")
    language.to_disk(folder)
    return str(folder)


def test_packaged_vectors_match_the_full_model(reference):
    pairs = pd.read_csv(reference / "expected/new_york_similarity.csv.gz")
    expected = pairs.pivot(index="category_a", columns="category_b", values="similarity")
    similarity, _ = category_similarity(list(expected.index))
    np.testing.assert_allclose(similarity, expected, atol=0.01)


def test_matrix_is_symmetric_and_rounded_with_a_unit_diagonal():
    similarity, unknown = category_similarity(["Coffee Shop", "Café", "Cemetery", "Gym / Fitness Center"])
    assert unknown == []
    assert similarity.dtype == np.float64
    assert (similarity == similarity.T).all()
    assert (similarity == similarity.round(6)).all()
    assert (similarity.diagonal() == 1).all()
    assert similarity[0, 1] > similarity[0, 2]


def test_category_without_a_vector_is_similar_to_itself_alone():
    similarity, unknown = category_similarity(["Zzqxv", "Park", "24/7", ""])
    assert unknown == ["Zzqxv", "24/7", ""]
    assert (similarity == np.eye(4)).all()


def test_no_categories_give_an_empty_matrix():
    similarity, unknown = category_similarity([])
    assert (similarity.shape, unknown) == ((0, 0), [])


def test_named_model_gives_the_clipped_cosine_of_mean_vectors(compass):
    similarity, unknown = category_similarity(
        ["North", "NORTH-east (2)", "South", "North Zzqxv", "Up"], compass
    )
    assert similarity[0].tolist() == [1, round(0.5**0.5, 6), 0, 1, 0]
    assert unknown == ["Up"]


def test_missing_model_says_what_to_run(tmp_path):
    with pytest.raises(SetupError, match="python -m spacy download xx_absent_lg"):
        category_similarity(["Park"], "xx_absent_lg")
    with pytest.raises(SetupError, match="python -m spacy download en_core_web_lg"):
        category_similarity(["Park"], str(tmp_path))


def test_model_without_vectors_says_what_to_run(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(SetupError, match=r"no word vectors.*python -m spacy download"):
        category_similarity(["Park"], str(tmp_path))


def test_packaged_data_fits_in_six_megabytes():
    assert sum(len(file.read_bytes()) for file in (files("serendip") / "graph/data").iterdir()) <= 6_000_000


def test_script_keeps_category_words_before_common_ones(compass, tmp_path, monkeypatch):
    names, output = tmp_path / "names.txt", tmp_path / "vectors.npz"
    names.write_text("South Pole\n")
    monkeypatch.setattr(sys, "argv", ["build", compass, str(names), "--words=2", f"--output={output}"])
    runpy.run_path(str(Path(__file__).parents[2] / "scripts/build_vectors.py"), run_name="__main__")
    with np.load(output) as table:
        assert table["words"].tolist() == ["north", "south"]
        np.testing.assert_allclose(table["levels"] * table["steps"][:, None], [[0, 1], [0, -1]])
