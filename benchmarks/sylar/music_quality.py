"""Measures how well synthesis matches music to texts and places, on public stand-in data.

    python benchmarks/sylar/music_quality.py [songs] [places] [speech] [tuning]

The data is in $SERENDIP_REFERENCE (default ../shared). Without a name, all but `tuning` run.
"""

import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import librosa
import numpy as np
import pandas as pd
from scipy.io.arff import loadarff
from scipy.spatial import KDTree
from sklearn.metrics import roc_auc_score

from serendip.config.content.music import SynthesisSettings
from serendip.geography import unit_vectors
from serendip.sylar.audio.features import RATE, features_of
from serendip.sylar.synthesis.examples import Pairs
from serendip.sylar.synthesis.model import MODELS, Synthesis
from serendip.sylar.synthesis.topics import Topics
from serendip.sylar.synthesis.validation import folds_by_text, matched, scored

CONTENT = Path(os.environ.get("SERENDIP_REFERENCE", Path(__file__).parents[3] / "shared")) / "data/content"
SEEDS = range(3)
FOLDS = 10
TUNING_SONGS = 200
NEAREST_SITES = 10

Answers = dict[str, np.ndarray]


def cal500() -> tuple[np.ndarray, np.ndarray]:
    """Each song's labels as a text, and its features. The first `TUNING_SONGS` chose the default settings."""
    songs = pd.DataFrame(loadarff(CONTENT / "cal500/cal500.arff")[0])
    songs = songs.iloc[np.random.default_rng(0).permutation(len(songs))]
    labels = songs.iloc[:, 68:] == b"1"
    texts = [" ".join(labels.columns[row]) for row in labels.to_numpy()]
    return np.array(texts), songs.iloc[:, :68].to_numpy(float)


def with_negatives(texts: np.ndarray, features: np.ndarray, seed: int) -> Pairs:
    """Text i suits track i, and does not suit one random track of another text."""
    random = np.random.default_rng(seed)
    others = [random.choice(np.flatnonzero(texts != text)) for text in texts]
    return Pairs(
        np.tile(texts, 2), np.vstack([features, features[others]]), np.repeat([True, False], len(texts))
    )


def report(title: str, runs: list[tuple[Answers, np.ndarray]]) -> None:
    """The mean of each measure over the runs, and the range of F's gain over a coin."""
    rows = pd.concat(scored(answers, suits).to_pandas() for answers, suits in runs)
    means = rows.pivot_table("value", "model", "metric", sort=False)
    gains = rows[rows.metric == "f_measure"].groupby("model").improvement
    print(f"\n{title}\n")
    print("| Model | Accuracy | Precision | Recall | F | F over random |\n|---|--:|--:|--:|--:|--:|")
    for model, row in means.iterrows():
        gain = gains.get_group(model)
        spread = f" ({gain.min():.1%} to {gain.max():.1%})" if model in MODELS else ""
        print(f"| {model} | {' | '.join(f'{value:.3f}' for value in row)} | {gain.mean():+.1%}{spread} |")


def songs() -> None:
    """Each fold learns everything, the topics too, without its own songs' texts."""
    texts, features = cal500()
    runs, numbers = [], np.arange(len(texts))
    for seed in SEEDS:
        settings, pairs = SynthesisSettings(seed=seed), with_negatives(numbers, features, seed)
        answers: Answers = defaultdict(lambda: np.zeros(2 * len(texts), bool))
        for held in folds_by_text(pairs, FOLDS, seed):
            topics = Topics.learn(texts[np.unique(pairs.text[~held])], settings.topics, seed)
            mixtures = topics.of(texts)
            learned = Synthesis.learn([], topics, mixtures, pairs.where(~held), settings)
            for model, answer in matched(learned, mixtures, pairs.where(held), settings.threshold).items():
                answers[model][held] = answer
        runs.append((answers, pairs.suits))
    unseen = np.tile(numbers, 2) >= TUNING_SONGS
    report(
        f"CAL500, the {len(texts) - TUNING_SONGS} songs that chose no setting",
        [
            ({model: answer[unseen] for model, answer in answers.items()}, suits[unseen])
            for answers, suits in runs
        ],
    )
    report(f"CAL500, all {len(texts)} songs", runs)


def tuning() -> None:
    """Ranks settings by accuracy, which matching every track does not raise, on the tuning songs alone."""
    texts, features = (part[:TUNING_SONGS] for part in cal500())
    rows = []
    for seed, count in product(SEEDS, (5, 10, 20)):
        pairs, topics = (
            with_negatives(np.arange(len(texts)), features, seed),
            Topics.learn(texts, count, seed),
        )
        mixtures = topics.of(texts)
        for directions, decay in zip((2, 3, 5), (0.3, 0.35, 0.45), strict=True):
            settings = SynthesisSettings(music_directions=directions, weight_decay=decay, seed=seed)
            for held in folds_by_text(pairs, FOLDS, seed):
                learned = Synthesis.learn([], topics, mixtures, pairs.where(~held), settings)
                for threshold in (0.2, 0.4, 0.45, 1):
                    for model, answer in matched(learned, mixtures, pairs.where(held), threshold).items():
                        knob = directions if model == "content" else decay
                        rows.append((model, count, knob, threshold, np.mean(answer == pairs.suits[held])))
    table = pd.DataFrame(rows, columns=["model", "topics", "directions or decay", "threshold", "accuracy"])
    print(table.pivot_table("accuracy", ["model", "topics", "directions or decay"], "threshold").round(3))


def places() -> None:
    """A place's text is its nearest descriptions, end to end. Its own tracks suit it."""
    tracks = np.loadtxt(CONTENT / "music_origin/default_features_1059_tracks.txt", delimiter=",")
    origins, origin = np.unique(tracks[:, -2:], axis=0, return_inverse=True)
    sites = pd.read_csv(CONTENT / "unesco/whc-sites-2019.csv")
    descriptions = (sites.name_en + "\n" + sites.short_description_en).to_numpy()
    tree = KDTree(unit_vectors(sites.latitude.to_numpy(), sites.longitude.to_numpy()))
    texts = ["\n".join(descriptions[near]) for near in tree.query(unit_vectors(*origins.T), NEAREST_SITES)[1]]
    runs = defaultdict(list)
    for seed in SEEDS:
        settings = SynthesisSettings(seed=seed)
        topics = Topics.learn(descriptions, settings.topics, seed)
        mixtures = topics.of(texts)
        track_pairs = with_negatives(origin, np.arange(len(tracks))[:, None], seed)
        numbers = track_pairs.features.ravel()
        pairs = track_pairs._replace(features=tracks[numbers, :-2])
        for title, folds in _place_folds(pairs, numbers, origin[numbers], seed):
            answers: Answers = {model: np.zeros_like(pairs.suits) for model in MODELS}
            for held, hidden in folds:
                learned = Synthesis.learn([], topics, mixtures, pairs.where(~hidden), settings)
                for model, answer in matched(
                    learned, mixtures, pairs.where(held), settings.threshold
                ).items():
                    answers[model][held] = answer
            runs[title].append((answers, pairs.suits))
    for title, results in runs.items():
        report(f"Geographical Origin of Music with UNESCO texts, {title}", results)


def _place_folds(
    pairs: Pairs, tracks: np.ndarray, origins: np.ndarray, seed: int
) -> Iterator[tuple[str, list[tuple[np.ndarray, np.ndarray]]]]:
    """For each fold, the pairs that are scored and those that learning may not see."""
    by_track = folds_by_text(pairs._replace(text=tracks), FOLDS, seed)
    yield "new tracks for known places", [(held, held) for held in by_track]
    by_place = folds_by_text(pairs, FOLDS, seed)
    yield "new places", [(held, held | np.isin(origins, pairs.text[held])) for held in by_place]


def speech() -> None:
    """How often a clip of speech outranks one of music, by the usual cues. Nothing is learned."""
    clips = []
    for file in sorted((CONTENT / "audio").glob("*.ogg")):
        signal, _ = librosa.load(file, sr=RATE)
        for clip in librosa.util.frame(signal, frame_length=3 * RATE, hop_length=3 * RATE, axis=0):
            clips.append(features_of([clip]) | {"spoken": file.stem.startswith("speech")})
    table = pd.DataFrame(clips)
    cues = {"MFCC deviation": table.filter(like="_std").mean(axis=1), "Low energy": table.low_energy}
    print(f"\n{table.spoken.sum()} clips of speech and {(~table.spoken).sum()} of music, 3 seconds each\n")
    for name, cue in cues.items():
        print(f"{name}: AUC {roc_auc_score(table.spoken, cue):.3f}")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["songs", "places", "speech"]:
        {"songs": songs, "places": places, "speech": speech, "tuning": tuning}[name]()
