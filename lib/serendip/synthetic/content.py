"""Invented articles about real towns in California, music that is planted to suit them, and listeners."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import wavfile

from serendip.errors import InputError
from serendip.synthetic.beats import BEATS, Beat
from serendip.synthetic.output import seeded

TRAVELLER = "traveller"

_TOWNS = {town: position for beat in BEATS for town, position in beat.towns.items()}
_ROUTE = ("Monterey", "Watsonville", "Palo Alto", "San Francisco", "Napa", "Sacramento", "Truckee")
_AT_HOME, _HEARD, _RATE = 0.75, 12, 22_050


def write_content(
    folder: Path, *, documents: int = 360, tracks: int = 24, listeners: int = 30, seed: int = 0
) -> dict[str, str]:
    """Returns the inputs of `sylar run`. An id starts with its beat: `wine-7` suits the track `wine-2`.

    Besides `listeners`, there are the `TRAVELLER`, and a `local` and a `visitor` in Napa.
    """
    rng = seeded(seed)
    articles = pd.DataFrame([_article(rng, number) for number in range(documents)])
    music = pd.DataFrame([_track(number) for number in range(tracks)])
    people = [f"u{number}" for number in range(listeners)]
    homes = dict(zip(people, rng.choice(list(_TOWNS), listeners), strict=True)) | {"local": "Napa"}
    places = [(user, town, *_TOWNS[town]) for user, town in (homes | {TRAVELLER: "Fresno"}).items()]
    tables = {
        "documents": articles,
        "tracks": music,
        "pairs": _pairs(rng, articles["doc_id"], music["track_id"]),
        "listeners": pd.DataFrame(
            [(TRAVELLER, None, None, "route.gpx")]
            + [(user, *_TOWNS[town], None) for user, town in (homes | {"visitor": "Napa"}).items()],
            columns=["user_id", "latitude", "longitude", "route"],
        ),
        "profiles": pd.DataFrame(places, columns=["user_id", "name", "latitude", "longitude"]).assign(
            kind="home"
        ),
        "history": _history(rng, [TRAVELLER, *people], articles["doc_id"], music["track_id"]),
    }
    points = "".join('<trkpt lat="{}" lon="{}"/>'.format(*_TOWNS[town]) for town in _ROUTE)
    try:
        (folder / "music").mkdir(parents=True, exist_ok=True)
        (folder / "README.txt").write_text("Synthetic data from Serendip: only the towns are real.\n")
        (folder / "route.gpx").write_text(f'<gpx version="1.1"><trk><trkseg>{points}</trkseg></trk></gpx>\n')
        for number, path in enumerate(music["path"]):
            wavfile.write(folder / path, _RATE, _sound(rng, BEATS[number % len(BEATS)]))
        for name, table in tables.items():
            table.to_csv(folder / f"{name}.csv", index=False)
    except OSError as error:
        raise InputError(f"Cannot write to {folder} ({error.strerror}): choose another folder.") from None
    return {name: str(folder / f"{name}.csv") for name in tables}


def _article(rng: np.random.Generator, number: int) -> dict[str, object]:
    """Most are on the beat of their town. Half have coordinates, and the rest only name the town."""
    home = BEATS[number % len(BEATS)]
    beat = home if rng.random() < _AT_HOME else BEATS[rng.integers(len(BEATS))]
    town = rng.choice(list(home.towns))
    who, others, last = rng.permutation(beat.people.split(","))[:3]
    things, event = rng.permutation(beat.things.split(",")), rng.choice(beat.events.split(","))
    latitude, longitude = (
        (_TOWNS[town] + rng.normal(0, 0.04, 2)).round(5) if rng.random() < 0.5 else (None, None)
    )
    return {
        "doc_id": f"{beat.name}-{number}",
        "title": f"{who.capitalize()} on {things[0]} and the {event}",
        "text": f"In {town}, California, the {who} see to {things[0]} and {things[1]} before the {event}. "
        f"The {others} have {things[2]}, but no {things[3]}. For the {last}, it is all about {things[4]}.",
        "latitude": latitude,
        "longitude": longitude,
    }


def _track(number: int) -> dict[str, str]:
    beat, ordinal = BEATS[number % len(BEATS)], number // len(BEATS) + 1
    name, title = f"{beat.name}-{ordinal}", f"{beat.genre.capitalize()} No. {ordinal}"
    return {"track_id": name, "path": f"music/{name}.wav", "title": title, "tags": beat.genre}


def _sound(rng: np.random.Generator, beat: Beat) -> np.ndarray:
    """Four seconds of plucked notes from a pentatonic scale."""
    pitch, pace, noise = np.array(beat.sound) * rng.uniform(0.95, 1.05, 3)
    time = np.arange(4 * _RATE) / _RATE
    note, within = np.divmod(time * pace, 1)
    semitones = rng.choice([0, 2, 4, 7, 9], int(note[-1]) + 1)[note.astype(int)]
    tone = np.sin(2 * np.pi * pitch * 2 ** (semitones / 12) * time) + noise * rng.normal(size=len(time))
    return (10_000 * tone * np.exp(-4 * within)).astype(np.int16)


def _beats_of(ids: pd.Series | np.ndarray) -> np.ndarray:
    return pd.Series(ids).str.split("-").str[0].to_numpy()


def _pairs(rng: np.random.Generator, articles: pd.Series, tracks: pd.Series) -> pd.DataFrame:
    """For each article, the first track of its beat, and three of any."""
    others = rng.choice(tracks, 3 * len(articles))
    pairs = pd.DataFrame(
        {"doc_id": np.tile(articles, 4), "track_id": [*(_beats_of(articles) + "-1"), *others]}
    )
    return pairs.assign(suits=_beats_of(pairs["doc_id"]) == _beats_of(pairs["track_id"]))


def _history(
    rng: np.random.Generator, users: list[str], articles: pd.Series, tracks: pd.Series
) -> pd.DataFrame:
    """Everyone likes three of the beats better than the others."""
    listener = np.arange(len(users)).repeat(_HEARD)
    heard = rng.choice(articles, len(listener))
    beat = pd.Index([beat.name for beat in BEATS]).get_indexer(_beats_of(heard))
    liked = rng.permuted(np.tile([2.5, 4.5], (len(users), len(BEATS) // 2)), axis=1)[listener, beat]
    rating, surprise = np.clip(rng.normal([liked, np.full(len(liked), 3)], 0.7).round(), 1, 5).astype(int)
    stories = pd.DataFrame({"doc_id": heard, "rating": rating, "surprise": surprise}, dtype=object)
    played = pd.DataFrame({"track_id": rng.choice(tracks, len(listener))})
    return pd.concat([part.assign(user_id=np.array(users)[listener]) for part in (stories, played)])
