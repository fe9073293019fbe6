"""`serendip sylar`: news and music for a place."""

import json
from dataclasses import replace
from typing import Annotated

from typer import Option, Typer

from serendip.cli.options import Shared, Sources, input_path, with_options
from serendip.cli.pipeline import conclude, started
from serendip.stages.registry import CONTENT_STAGES

app = Typer(help="News and music for a place.", no_args_is_help=True)

Documents = Annotated[
    str | None, input_path("Articles: doc_id, title, text, and perhaps source and position.")
]
Tracks = Annotated[str | None, input_path("Audio files, or a table with paths, tags or ready features.")]


def _summary(name: str) -> str:
    return CONTENT_STAGES[f"sylar {name}"].summary


@app.command(help=_summary("ingest"))
@with_options
def ingest(shared: Shared, documents: Documents = None) -> None:
    _run(["ingest"], shared, documents=documents)


@app.command(help=_summary("geotag"))
@with_options
def geotag(shared: Shared, documents: Documents = None) -> None:
    _run(["ingest", "geotag"], shared, documents=documents)


@app.command(help=_summary("suitability"))
@with_options
def suitability(
    shared: Shared,
    places: Annotated[str | None, input_path("Target places: place_id, name, latitude, longitude.")] = None,
    documents: Documents = None,
    sites: Annotated[str | None, input_path("Fixed sites: organisation, latitude, longitude.")] = None,
    labels: Annotated[str | None, input_path("Pairs to score against: doc_id, place_id, suits.")] = None,
    corpus: Annotated[
        str | None, input_path("Articles that tie persons and organisations to places.")
    ] = None,
) -> None:
    given = {"places": places, "documents": documents, "sites": sites, "labels": labels, "corpus": corpus}
    _run(["ingest", "geotag", "suitability"], shared, **given)


@app.command(help=_summary("audio-features"))
@with_options
def audio_features(shared: Shared, tracks: Tracks = None) -> None:
    _run(["audio-features"], shared, tracks=tracks)


@app.command(help=_summary("synthesis"))
@with_options
def synthesis(
    shared: Shared,
    documents: Documents = None,
    tracks: Tracks = None,
    pairs: Annotated[str | None, input_path("Judgements to learn from: doc_id, track_id, suits.")] = None,
    by_tags: Annotated[bool, Option("--by-tags", help="Go by tags, even if a model is saved.")] = False,
) -> None:
    given = {"documents": documents, "tracks": tracks, "pairs": pairs, "by_tags": by_tags}
    _run(["ingest", "audio-features", "synthesis"], shared, **given)


def _run(names: list[str], shared: Shared, **given: str | bool | None) -> None:
    """Runs the last stage, after those before it whose input is given and whose tables are out of date."""
    chosen = [
        f"content.{key}={json.dumps(value, ensure_ascii=False)}" for key, value in given.items() if value
    ]
    shared = replace(shared, set=[*(shared.set or ()), *chosen])
    *earlier, last = (CONTENT_STAGES[f"sylar {name}"] for name in names)
    content = shared.settings.content
    is_given = {"ingest": content.documents, "geotag": content.documents, "audio-features": content.tracks}
    with started(shared, Sources()) as this:
        this.pipeline([stage for name, stage in zip(names, earlier, strict=False) if is_given[name]])
        this.stage(last)
    conclude(shared, f"The tables are in {this.warehouse.location}.")
