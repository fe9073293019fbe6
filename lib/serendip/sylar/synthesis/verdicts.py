"""Algorithm 4.6: whether a track is matched, neutral or unsuitable, from its two distances."""

import numpy as np

from serendip.models.compiled import inlined, kernel

VERDICTS = ("matched", "neutral", "unsuitable")
MATCHED, NEUTRAL, UNSUITABLE = range(3)
NO_TRACK = -1
# Enough to hide the last bits, in which one matrix product differs from another.
_PRECISION = 1e9


@inlined
def verdict_of(positive: float, negative: float, threshold: float) -> int:
    """The nearer side decides, provided that it is nearer than `threshold`."""
    if positive < negative:
        return MATCHED if positive < threshold else NEUTRAL
    return UNSUITABLE if negative < threshold else NEUTRAL


@kernel
def verdicts(positive: np.ndarray, negative: np.ndarray, threshold: float) -> np.ndarray:
    return np.array([verdict_of(positive[pair], negative[pair], threshold) for pair in range(len(positive))])


@kernel
def nearest_tracks(
    positive: np.ndarray, negative: np.ndarray, threshold: float, top_n: int
) -> tuple[np.ndarray, np.ndarray]:
    """From distances of texts × tracks, each text's `top_n` tracks of each verdict, and their distances.

    An unsuitable track's distance is to the negative side, any other's to the positive. The earlier track
    wins a tie. `NO_TRACK` fills a short list.
    """
    shape = (len(positive), len(VERDICTS), top_n)
    tracks, distances = np.full(shape, NO_TRACK), np.full(shape, np.inf)
    for text in range(positive.shape[0]):
        for track in range(positive.shape[1]):
            verdict = verdict_of(positive[text, track], negative[text, track], threshold)
            exact = negative[text, track] if verdict == UNSUITABLE else positive[text, track]
            distance = np.rint(exact * _PRECISION) / _PRECISION
            if distance < distances[text, verdict, -1]:
                _insert(tracks[text, verdict], distances[text, verdict], track, distance)
    return tracks, distances


@inlined
def _insert(tracks: np.ndarray, distances: np.ndarray, track: int, distance: float) -> None:
    place = len(tracks) - 1
    while place and distances[place - 1] > distance:
        tracks[place], distances[place] = tracks[place - 1], distances[place - 1]
        place -= 1
    tracks[place], distances[place] = track, distance
