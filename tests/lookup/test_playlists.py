import pytest

from serendip.errors import InputError
from serendip.lookup.playlists import as_m3u

ENTRY = {
    "rank": 1,
    "title": "Flood\nhttp://example.org/x.mp3",
    "reason": "About Napa.",
    "track_id": "t1",
    "track_title": "Low Tide",
    "track_artist": "Ava",
    "track_path": "/music/low tide.ogg",
}
SILENT = ENTRY | {"rank": 2, "title": "Fair", "track_path": None}


def test_only_tracks_are_lines_to_play():
    assert as_m3u([{"user_id": "ann", "entries": [ENTRY, SILENT]}]).splitlines() == [
        "#EXTM3U",
        "#PLAYLIST:ann",
        "# 1. Flood http://example.org/x.mp3 | About Napa.",
        "#EXTINF:-1,Flood http://example.org/x.mp3 (Ava - Low Tide)",
        "/music/low tide.ogg",
        "# 2. Fair | About Napa.",
    ]


@pytest.mark.parametrize(("count", "message"), [(2, "Give --user"), (1, "export to .json")])
def test_m3u_needs_one_playlist_with_files(count, message):
    with pytest.raises(InputError, match=message):
        as_m3u([{"user_id": "ann", "entries": [SILENT]}] * count)
