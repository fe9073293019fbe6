import numpy as np
import pytest
import soundfile

from serendip.config.content.music import AudioSettings
from serendip.errors import InputError, SetupError
from serendip.sylar.audio.extraction import audio_features
from serendip.sylar.extra import require
from serendip.sylar.reading.reader import Reader

pytestmark = pytest.mark.integration


def analysed(spark, path):
    tracks = Reader(spark).tracks(str(path)).rows
    return audio_features(tracks, AudioSettings(), lambda frame: frame.localCheckpoint())


def test_a_folder_gives_features_words_and_rejects(spark, tmp_path):
    samples = 0.3 * np.sin(2 * np.pi * 1000 * np.arange(32_000) / 16_000)
    soundfile.write(tmp_path / "plain_tone.wav", samples, 16_000)
    (tmp_path / "plain_tone.txt").write_text("A test signal.\n")
    with soundfile.SoundFile(tmp_path / "tagged.flac", "w", 16_000, 1) as file:
        file.title, file.artist, file.genre = "Één", "Oscillator", "drone"
        file.write(samples)
    (tmp_path / "page.mp3").write_text("<html>Not found</html>")
    (tmp_path / "empty.wav").touch()

    found = analysed(spark, tmp_path)

    assert sorted(map(tuple, found.tracks.drop("path").collect())) == [
        ("plain_tone", "plain tone", None, None, "A test signal."),
        ("tagged", "Één", "Oscillator", "drone", None),
    ]
    features = {(row.track_id, row.feature): row.value for row in found.features.collect()}
    assert len(features) == 66
    assert features["tagged", "zero_crossings"] == pytest.approx(2000, abs=2)
    reasons = {row.row: row.reason for row in found.rejects.collect()}
    assert set(reasons) == {"page", "empty"}
    assert reasons["page"].startswith("damaged, or not WAV")
    assert "2 of 4 audio files" in found.notes[0]


def test_ready_features_need_no_file_and_missing_files_stop_the_step(spark, tmp_path):
    (tmp_path / "ready.csv").write_text("track_id,energy\na,0.5\n")
    assert analysed(spark, tmp_path / "ready.csv").features.collect() == [("a", "energy", 0.5)]
    (tmp_path / "listed.csv").write_text("track_id,path\na,gone.wav\n")
    with pytest.raises(InputError, match=r"No audio file can be used, such as .*/gone.wav: no such file"):
        analysed(spark, tmp_path / "listed.csv")


def test_a_missing_library_gives_the_command():
    with pytest.raises(SetupError, match=r"pip install '.\[sylar\]'"):
        require("not_installed", "librosa")
