"""The 33 features of section 6.2.1 of the SyLAR dissertation, from a signal that arrives in pieces."""

from collections.abc import Iterable, Iterator
from functools import cache

import librosa
import numpy as np

COEFFICIENTS = 13
FEATURES = (
    *(f"mfcc_{number}_{moment}" for moment in ("mean", "std") for number in range(1, COEFFICIENTS + 1)),
    *("pulse_clarity", "zero_crossings", "centroid", "rolloff", "brightness", "low_energy", "mode"),
)

RATE, FRAME, HOP = 22_050, 2048, 512
MEL_BANDS = 40
# Above the noise of 16-bit samples, so that a file's bit depth changes nothing.
POWER_FLOOR = 1e-6

_MIN_SECONDS = 1
_SILENCE = 1e-4
_BRIGHT_HERTZ = 1500
_BEAT_SECONDS = (60 / 200, 60 / 40)
# In squared decibels. The ripple of a steady tone is regular, but far too faint to be a pulse.
_FAINT_ONSETS = 0.01
# Krumhansl and Kessler's ratings of how well each semitone above the tonic fits a key.
_MAJOR = (6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88)
_MINOR = (6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17)


class UnusableAudio(Exception):
    """Says why a file has no features."""


def features_of(pieces: Iterable[np.ndarray]) -> dict[str, float]:
    """The features of a mono signal at `RATE`, however it is cut. Only two numbers a frame are held."""
    totals = _Totals()
    for block in _whole_frames(pieces):
        totals.add(block)
    seconds = totals.frames * HOP / RATE
    if seconds + FRAME / RATE < _MIN_SECONDS:
        raise UnusableAudio("shorter than a second")
    levels = np.concatenate(totals.levels)
    if levels.max() < _SILENCE:
        raise UnusableAudio("silent")
    means = totals.mfcc / totals.frames
    deviations = np.sqrt(np.maximum(totals.mfcc_squared / totals.frames - means**2, 0))
    spectrum = np.sqrt(totals.power / totals.frames)
    values = [
        *means,
        *deviations,
        pulse_clarity(np.concatenate(totals.onsets)),
        totals.crossings / seconds,
        librosa.feature.spectral_centroid(S=spectrum[:, None], sr=RATE).item(),
        librosa.feature.spectral_rolloff(S=spectrum[:, None], sr=RATE, roll_percent=0.85).item(),
        spectrum[librosa.fft_frequencies(sr=RATE, n_fft=FRAME) > _BRIGHT_HERTZ].sum() / spectrum.sum(),
        np.mean(levels < levels.mean()),
        mode(_pitch_classes() @ spectrum),
    ]
    return dict(zip(FEATURES, map(float, values), strict=True))


def pulse_clarity(onsets: np.ndarray) -> float:
    """The highest autocorrelation of the onset curve at a tempo from 40 to 200 beats a minute."""
    curve = onsets - onsets.mean(dtype=np.float64)
    shortest, longest = (round(seconds * RATE / HOP) for seconds in _BEAT_SECONDS)
    echo = max(curve[lag:] @ curve[:-lag] for lag in range(shortest, longest + 1))
    return max(echo, 0) / (curve @ curve + _FAINT_ONSETS * len(curve))


def mode(chroma: np.ndarray) -> float:
    """How much better the best major key fits the twelve pitch classes than the best minor key."""
    major, minor = (
        np.corrcoef(chroma, [np.roll(profile, tonic) for tonic in range(12)])[0, 1:].max()
        for profile in (_MAJOR, _MINOR)
    )
    return major - minor


class _Totals:
    """All that the features need of the frames so far. One spectrogram serves them all."""

    def __init__(self) -> None:
        self.frames = self.crossings = 0
        self.power = np.zeros(FRAME // 2 + 1)
        self.mfcc, self.mfcc_squared = np.zeros((2, COEFFICIENTS))
        self.levels: list[np.ndarray] = []
        self.onsets: list[np.ndarray] = []
        self._last_bands = np.empty((MEL_BANDS, 0), np.float32)

    def add(self, block: np.ndarray) -> None:
        spectra = librosa.stft(block, n_fft=FRAME, hop_length=HOP, center=False)
        power = np.square(np.abs(spectra))
        bands = librosa.power_to_db(_mel_bands() @ power, amin=POWER_FLOOR, top_db=None)
        # Coefficient 0 is left out: it only says how loud the recording is.
        mfcc = librosa.feature.mfcc(S=bands, n_mfcc=COEFFICIENTS + 1)[1:].astype(np.float64)
        count = power.shape[1]
        self.frames += count
        self.crossings += int(np.count_nonzero(np.diff(block[: count * HOP + 1] < 0)))
        self.power += power.sum(axis=1)
        self.mfcc += mfcc.sum(axis=1)
        self.mfcc_squared += np.square(mfcc).sum(axis=1)
        hops = np.square(block).reshape(-1, HOP).sum(axis=1)
        self.levels.append(np.sqrt(np.convolve(hops, np.ones(FRAME // HOP, np.float32), "valid") / FRAME))
        self.onsets.append(np.diff(np.hstack([self._last_bands, bands])).clip(min=0).mean(axis=0))
        self._last_bands = bands[:, -1:]


def _whole_frames(pieces: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """Blocks that overlap, so that their frames are exactly those of the whole signal."""
    waiting = np.empty(0, np.float32)
    for piece in pieces:
        # False for a sample that is not a number, too.
        if not np.abs(piece).max(initial=0) < 2**32:
            raise UnusableAudio("damaged: some samples are not numbers")
        waiting = np.concatenate([waiting, piece], dtype=np.float32)
        if (count := (len(waiting) - FRAME) // HOP + 1) > 0:
            yield waiting[: (count - 1) * HOP + FRAME]
            waiting = waiting[count * HOP :]


@cache
def _mel_bands() -> np.ndarray:
    return librosa.filters.mel(sr=RATE, n_fft=FRAME, n_mels=MEL_BANDS)


@cache
def _pitch_classes() -> np.ndarray:
    return librosa.filters.chroma(sr=RATE, n_fft=FRAME)
