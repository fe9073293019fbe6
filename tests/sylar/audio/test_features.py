import tracemalloc

import librosa
import numpy as np
import pytest
import soundfile

from serendip.sylar.audio.features import (
    FEATURES,
    FRAME,
    HOP,
    MEL_BANDS,
    POWER_FLOOR,
    RATE,
    UnusableAudio,
    features_of,
)
from serendip.sylar.audio.files import analyse


def tone(hertz, seconds=4, rate=RATE):
    return 0.3 * np.sin(2 * np.pi * hertz * np.arange(int(seconds * rate)) / rate)


def noise(seconds=4):
    return np.random.default_rng(0).normal(0, 0.1, seconds * RATE)


def chord(*notes):
    return sum(tone(440 * 2 ** ((note - 69) / 12), 1) for note in notes) / 3


def test_a_tone_has_its_own_frequency_and_no_pulse():
    found = features_of([tone(1000)])
    assert tuple(found) == FEATURES
    assert len(found) == 33
    assert found["centroid"] == pytest.approx(1000, abs=5)
    assert found["rolloff"] == pytest.approx(1000, abs=15)
    assert found["zero_crossings"] == pytest.approx(2000, abs=2)
    assert found["brightness"] < 0.01 < 0.99 < features_of([tone(3000)])["brightness"]
    assert found["pulse_clarity"] < 0.1
    assert found["mfcc_1_std"] < 0.1


def test_white_noise_has_a_flat_spectrum():
    found, top = features_of([noise()]), RATE / 2
    assert found["centroid"] == pytest.approx(top / 2, rel=0.01)
    assert found["rolloff"] == pytest.approx(0.85 * top, rel=0.01)
    assert found["brightness"] == pytest.approx(1 - 1500 / top, rel=0.01)
    assert found["zero_crossings"] == pytest.approx(RATE / 2, rel=0.01)


def test_low_energy_is_the_share_of_quiet_time():
    signal = np.concatenate([tone(440, 3), 0.05 * tone(440, 9)])
    assert features_of([signal])["low_energy"] == pytest.approx(0.75, abs=0.01)


@pytest.mark.parametrize("tempo", [60, 97, 120, 180])
def test_regular_clicks_have_a_clear_pulse_and_random_ones_have_none(tempo):
    beats = np.arange(0, 30, 60 / tempo)
    scattered = np.sort(np.random.default_rng(tempo).uniform(0, 30, len(beats)))
    regular, random = (features_of([librosa.clicks(times=times, sr=RATE)]) for times in (beats, scattered))
    assert regular["pulse_clarity"] > 0.7 > 0.3 > random["pulse_clarity"]


@pytest.mark.parametrize("tonic", range(60, 72))
@pytest.mark.parametrize(("third", "sign"), [(4, 1), (3, -1)])
def test_mode_tells_major_from_minor_in_every_key(tonic, third, sign):
    cadence = [chord(root, root + third, root + 7) for root in (tonic, tonic + 5, tonic + 7, tonic)]
    assert sign * features_of(cadence)["mode"] > 0.05


def test_pieces_give_the_mfccs_that_librosa_gives_for_the_whole_signal():
    signal = (noise() * np.linspace(0, 1, 4 * RATE) + tone(300)).astype(np.float32)
    bands = librosa.feature.melspectrogram(
        y=signal, sr=RATE, n_fft=FRAME, hop_length=HOP, n_mels=MEL_BANDS, center=False
    )
    mfcc = librosa.feature.mfcc(S=librosa.power_to_db(bands, amin=POWER_FLOOR, top_db=None), n_mfcc=14)[1:]
    found = features_of(np.split(signal, [100, 100, 3000, 40_001]))
    assert list(found.values())[:26] == pytest.approx([*mfcc.mean(axis=1), *mfcc.std(axis=1)], abs=1e-3)
    assert found == pytest.approx(features_of([signal]), abs=1e-3, rel=1e-4)
    assert found == pytest.approx(features_of([signal / 2]), abs=0.02, rel=1e-3)


@pytest.mark.parametrize(
    ("name", "rate", "channels"),
    [
        ("a.wav", 44_100, 2),
        ("a.flac", 96_000, 6),
        ("a.aiff", 8000, 1),
        ("a.mp3", 48_000, 2),
        ("é %.ogg", RATE, 1),
    ],
)
def test_every_format_and_rate_gives_the_same_tone(tmp_path, name, rate, channels):
    soundfile.write(tmp_path / name, np.tile(tone(1000, rate=rate)[:, None], channels), rate)
    for path in (str(tmp_path / name), (tmp_path / name).as_uri()):
        assert analyse(path).features["zero_crossings"] == pytest.approx(2000, rel=0.01)


def test_max_seconds_stops_the_reading(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.concatenate([tone(500, 2), tone(5000, 2)]), RATE)
    assert analyse(str(tmp_path / "a.wav"), max_seconds=2).features["brightness"] < 0.05


def test_a_long_file_is_never_in_memory(tmp_path):
    with soundfile.SoundFile(tmp_path / "long.wav", "w", RATE, 1) as file:
        for _ in range(60):
            file.write(noise(10))
    analyse(str(tmp_path / "long.wav"), max_seconds=2)
    tracemalloc.start()
    analyse(str(tmp_path / "long.wav"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 600 * RATE * 4 / 2


@pytest.mark.parametrize(
    ("samples", "reason"),
    [
        (np.zeros(0), "shorter than a second"),
        (tone(440, 0.5), "shorter than a second"),
        (np.zeros(2 * RATE), "silent"),
        (np.append(tone(440), np.nan), "not numbers"),
    ],
)
def test_a_file_without_usable_sound_says_why(tmp_path, samples, reason):
    soundfile.write(tmp_path / "a.wav", samples, RATE, "FLOAT")
    with pytest.raises(UnusableAudio, match=reason):
        analyse(str(tmp_path / "a.wav"))


def test_the_features_tell_speech_from_music(reference):
    def restlessness(file):
        """Speech flits between vowels, hisses and pauses within any three seconds."""
        signal = soundfile.read(file, frames=30 * RATE, always_2d=True)[0].mean(axis=1)
        clips = librosa.util.frame(signal, frame_length=3 * RATE, hop_length=3 * RATE, axis=0)
        return [np.mean(list(features_of([clip]).values())[13:26]) for clip in clips]

    music = {file.stem: restlessness(file) for file in (reference / "data/content/audio").glob("*.ogg")}
    speech = music.pop("speech_librispeech_198")
    assert len(music) == 5
    assert np.greater.outer(speech, np.concatenate(list(music.values()))).mean() > 0.95
