"""SyLAR's inputs as options. Each is the setting of its name under `content`."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import field, make_dataclass, replace
from typing import Annotated

from typer import Option

from serendip.cli.options import Shared, input_path
from serendip.stages.registry import Stage

_INPUTS = {
    "documents": "Articles: doc_id, title, text, and perhaps source and position.",
    "places": "Target places: place_id, name, latitude, longitude.",
    "sites": "Fixed sites: organisation, latitude, longitude.",
    "labels": "Pairs to score against: doc_id, place_id, suits.",
    "corpus": "Articles that tie persons and organisations to places.",
    "tracks": "Audio files, or a table with paths, tags or ready features.",
    "pairs": "Judgements to learn from: doc_id, track_id, suits.",
    "listeners": "A GPX or GeoJSON route, or a table: user_id, and a position, place or route.",
    "history": "What users heard: user_id, doc_id or track_id, and perhaps plays and ratings.",
    "interests": "Stated interests: user_id, topic, rating.",
    "lists": "A base recommender's lists: user_id, track_id, and rank or score.",
    "profiles": "Users' own places: user_id, kind, and a name or a position.",
    "posts": "Posts: post_id, user_id, text, and more.",
    "friendships": "Friends: user_id, friend_id.",
    "interactions": "Likes, comments, shares and tags: user_id, post_id.",
}


def inputs_of(stages: Iterable[Stage]) -> type:
    """A group of options, for `with_options`: the inputs of these stages."""
    files = {file for stage in stages for file in stage.files}
    kinds: dict[str, object] = {
        name: Annotated[str | None, input_path(text)]
        for name, text in _INPUTS.items()
        if f"content.{name}" in files
    }
    if "pairs" in kinds:
        kinds["by_tags"] = Annotated[
            bool | None, Option("--by-tags", help="Go by tags, even if a model is saved.")
        ]
    return make_dataclass("Content", [(name, kind, field(default=None)) for name, kind in kinds.items()])


def with_content(shared: Shared, given: Mapping[str, object]) -> Shared:
    chosen = [
        f"content.{key}={json.dumps(value, ensure_ascii=False)}" for key, value in given.items() if value
    ]
    return replace(shared, set=[*(shared.set or ()), *chosen])
