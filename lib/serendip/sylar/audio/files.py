"""Decodes an audio file a few seconds at a time, and reads what it says about itself."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.fs
import soundfile
import soxr

from serendip.config.input import URI
from serendip.sylar.audio.features import RATE, UnusableAudio, features_of

_PIECE_SAMPLES = 2**18
_MIN_RATE = 4000
_DESCRIPTION_BYTES = 10_000


class Recording(NamedTuple):
    features: dict[str, float]
    title: str | None
    artist: str | None
    tags: str | None
    description: str | None


class _Forwards(soundfile.SoundFile):
    """Keeps soundfile from seeking after each read, which puts a click into an MP3."""

    def seekable(self) -> bool:
        return False


def analyse(path: str, max_seconds: float | None = None) -> Recording:
    """Raises `UnusableAudio` with the reason. A `.txt` file of the same name describes the recording."""
    try:
        with _opened(path) as stream, _Forwards(stream) as sound:
            features = features_of(_pieces(sound, max_seconds))
            words = (sound.title, sound.artist, sound.genre, _description(path) or sound.comment)
    except soundfile.LibsndfileError as error:
        raise UnusableAudio(
            f"damaged, or not WAV, FLAC, Ogg, MP3 or AIFF ({error.error_string.rstrip('.')})"
        ) from None
    except FileNotFoundError:
        raise UnusableAudio("no such file") from None
    except (OSError, ValueError, pa.ArrowException) as error:
        raise UnusableAudio(f"cannot be opened ({getattr(error, 'strerror', None) or error})") from None
    return Recording(features, *(text.strip() or None for text in words))


def _opened(path: str) -> AbstractContextManager[BinaryIO]:
    if URI.match(path):
        store, name = pyarrow.fs.FileSystem.from_uri(path)
        return store.open_input_file(name)
    # Opening a pipe would wait for ever.
    if not Path(path).is_file():
        raise FileNotFoundError(path)
    return Path(path).open("rb")


def _pieces(sound: soundfile.SoundFile, max_seconds: float | None) -> Iterator[np.ndarray]:
    """The mean of the channels, at `RATE`."""
    if sound.samplerate < _MIN_RATE:
        raise UnusableAudio(f"sampled at under {_MIN_RATE:,} Hz")
    resampler = soxr.ResampleStream(sound.samplerate, RATE, 1)
    mix = np.full(sound.channels, 1 / sound.channels, np.float32)
    left = round(max_seconds * sound.samplerate) if max_seconds else sys.maxsize
    while len(samples := sound.read(min(left, _PIECE_SAMPLES // len(mix)), "float32", always_2d=True)):
        left -= len(samples)
        yield resampler.resample_chunk(samples @ mix)
    yield resampler.resample_chunk(np.empty(0, np.float32), last=True)


def _description(path: str) -> str:
    with suppress(OSError, pa.ArrowException), _opened(f"{path.rpartition('.')[0]}.txt") as stream:
        return stream.read(_DESCRIPTION_BYTES).decode("utf-8-sig", errors="replace")
    return ""
