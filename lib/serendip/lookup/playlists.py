"""Playlists as players and programs want them: M3U and JSON."""

import json
import re
from itertools import groupby
from operator import itemgetter
from typing import Any

from serendip.errors import InputError
from serendip.warehouse.base import Warehouse

Playlist = dict[str, Any]

MAX_ENTRIES = 200_000
_TRACK = {"track_title": "title", "track_artist": "artist", "track_path": "path"}


def playlists_of(warehouse: Warehouse, user: str | None = None) -> list[Playlist]:
    """`user_id` and `entries`, for one listener or all. An entry is a row with its track's details."""
    if user is None and warehouse.count("playlists") > MAX_ENTRIES:
        raise InputError(
            f"There are over {MAX_ENTRIES:,} stories in the playlists. Give --user, or export to .jsonl."
        )
    rows = warehouse.fetch("playlists", where=None if user is None else {"user_id": [user]})
    if user is not None and not len(rows):
        raise InputError(f"There is no playlist for '{user}' in {warehouse.location}. Check the id.")
    played = {"track_id": rows["track_id"].drop_null().unique().to_pylist()}
    tracks = {row["track_id"]: row for row in warehouse.fetch("tracks", where=played).to_pylist()}
    entries = [
        row | {name: tracks.get(row["track_id"], {}).get(column) for name, column in _TRACK.items()}
        for row in rows.sort_by([("user_id", "ascending"), ("rank", "ascending")]).to_pylist()
    ]
    return [
        {"user_id": listener, "entries": [{key: row[key] for key in row if key != "user_id"} for row in own]}
        for listener, own in groupby(entries, itemgetter("user_id"))
    ]


def as_json(playlists: list[Playlist]) -> str:
    return json.dumps(playlists, ensure_ascii=False, indent=2) + "\n"


def as_m3u(playlists: list[Playlist]) -> str:
    """Each story's title and reason stand before its track. A story without a file is only a comment."""
    if len(playlists) != 1:
        raise InputError(f"An M3U file holds one playlist, and there are {len(playlists):,}. Give --user.")
    entries = playlists[0]["entries"]
    if not any(entry["track_path"] for entry in entries):
        raise InputError(
            "No track of this playlist has a file to play. Give tracks a path, or export to .json."
        )
    lines = ["#EXTM3U", f"#PLAYLIST:{playlists[0]['user_id']}"]
    for entry in entries:
        lines.append(f"# {entry['rank']}. {entry['title']} | {entry['reason']}")
        if entry["track_path"]:
            track = " - ".join(
                filter(None, [entry["track_artist"], entry["track_title"] or entry["track_id"]])
            )
            lines += [f"#EXTINF:-1,{entry['title']} ({track})", entry["track_path"]]
    # A line break in a title would make the rest of it a file to play.
    return "".join(re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", line) + "\n" for line in lines)


FORMATS = {".m3u": as_m3u, ".m3u8": as_m3u, ".json": as_json}
