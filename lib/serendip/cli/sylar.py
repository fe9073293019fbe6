"""`serendip sylar`: news and music for a place."""

import inspect
import json
from dataclasses import replace
from typing import Annotated, Any

from typer import Option, Typer

from serendip.cli.options import Shared, Sources, input_path, with_options
from serendip.cli.pipeline import conclude, started
from serendip.stages.content import CONTENT_STAGES
from serendip.stages.registry import Stage, writers_of

app = Typer(help="News and music for a place.", no_args_is_help=True)

_INPUTS = {
    "documents": "Articles: doc_id, title, text, and perhaps source and position.",
    "places": "Target places: place_id, name, latitude, longitude.",
    "sites": "Fixed sites: organisation, latitude, longitude.",
    "labels": "Pairs to score against: doc_id, place_id, suits.",
    "corpus": "Articles that tie persons and organisations to places.",
    "tracks": "Audio files, or a table with paths, tags or ready features.",
    "pairs": "Judgements to learn from: doc_id, track_id, suits.",
    "history": "What users heard: user_id, doc_id or track_id, and perhaps plays and ratings.",
    "interests": "Stated interests: user_id, topic, rating.",
    "lists": "A base recommender's lists: user_id, track_id, and rank or score.",
    "profiles": "Users' own places: user_id, kind, and a name or a position.",
    "posts": "Posts: post_id, user_id, text, and more.",
    "friendships": "Friends: user_id, friend_id.",
    "interactions": "Likes, comments, shares and tags: user_id, post_id.",
}


def _before(stage: Stage) -> list[Stage]:
    """The stages that `stage` may depend on, in order."""
    direct = writers_of((*stage.reads, *stage.uses))
    every = {*direct, *(earlier for one in direct for earlier in _before(one))}
    return [one for one in CONTENT_STAGES.values() if one in every]


def _add_command(stage: Stage) -> None:
    def command(shared: Shared, **given: Any) -> None:
        chosen = [
            f"content.{key}={json.dumps(value, ensure_ascii=False)}" for key, value in given.items() if value
        ]
        shared = replace(shared, set=[*(shared.set or ()), *chosen])
        content = shared.settings.content
        ran: list[Stage] = []
        for one in _before(stage):
            if (not one.reads and getattr(content, one.files[0].removeprefix("content."))) or (
                set(writers_of(one.reads)) & set(ran) and one in writers_of(stage.reads)
            ):
                ran.append(one)
        with started(shared, Sources()) as this:
            this.pipeline(ran)
            this.stage(stage)
        conclude(shared, f"The tables are in {this.warehouse.location}.")

    files = {file for one in (*_before(stage), stage) for file in one.files}
    options = {
        name: Annotated[str | None, input_path(text)]
        for name, text in _INPUTS.items()
        if f"content.{name}" in files
    }
    if "pairs" in options:
        options["by_tags"] = Annotated[
            bool | None, Option("--by-tags", help="Go by tags, even if a model is saved.")
        ]
    P = inspect.Parameter
    command.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [P("shared", P.KEYWORD_ONLY, annotation=Shared)]
        + [P(name, P.KEYWORD_ONLY, default=None, annotation=kind) for name, kind in options.items()]
    )
    app.command(stage.name.removeprefix("sylar "), help=stage.summary)(with_options(command))


for _stage in CONTENT_STAGES.values():
    _add_command(_stage)
