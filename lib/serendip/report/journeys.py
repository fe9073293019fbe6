"""The map of place identities, and one listener's playlist along its route."""

from itertools import cycle

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from serendip.lookup.playlists import playlists_of
from serendip.report.canvas import Canvas, Pin
from serendip.report.parts import Column, Figure, Panel, Section, Spec, Table
from serendip.report.reading import Row
from serendip.report.style import ACCENT, DOT, GREY, INK, PALETTE, layer
from serendip.warehouse.base import Warehouse
from serendip.wording import counted

_IDENTITIES_SHOWN, _DOCUMENTS_SHOWN, _MOST_NUMBERED = 200, 3000, 30
# Of a label, as shares of the map's half width.
_LABEL_SIZE = (0.5, 0.1)
_NOBODY = (
    "A listener's route is shown only on request. For a map of one playlist, with the reason for each story, "
    "run `serendip report --user ID`."
)


def identity_section(warehouse: Warehouse) -> list[Section]:
    if not (warehouse.state("identities") and (total := warehouse.count("identities"))):
        return []
    columns = ["identity_id", "latitude", "longitude", "documents", "top_terms"]
    by_size = [("documents", "descending"), ("identity_id", "ascending")]
    largest = warehouse.fetch("identities", columns).sort_by(by_size)[:_IDENTITIES_SHOWN].to_pylist()
    table = Table(
        "identities",
        "What is written there",
        f"The largest {len(largest)} of {total:,}." if total > len(largest) else "",
        [Column("Identity"), Column("Top terms"), Column("Documents", ",")],
        [[row["identity_id"], row["top_terms"], row["documents"]] for row in largest],
    )
    caption = "A dot is a document, in the colour of its identity. North is up."
    figure = Figure("identity-map", "Place identities", caption, _identity_map(warehouse, largest))
    panel = Panel(counted(total, "identity", "identities"), "", [figure], table=table)
    return [Section("identities", "Places", "", panels=[panel])]


def sample_listener(warehouse: Warehouse) -> str | None:
    """The one whose playlist goes furthest along a route."""
    pieces = warehouse.scan("playlists", ["km", "user_id"]) if warehouse.state("playlists") else ()
    order = [("km", "descending"), ("user_id", "ascending")]
    firsts = [piece.sort_by(order)[:1] for piece in pieces if len(piece)]
    return pa.concat_tables(firsts).sort_by(order)["user_id"][0].as_py() if firsts else None


def playlist_section(warehouse: Warehouse, listener: str | None) -> Section:
    if listener is None:
        return Section("playlist", "One playlist", _NOBODY)
    entries = playlists_of(warehouse, listener)[0]["entries"]
    stops = warehouse.fetch("stops", where={"user_id": [listener]}).sort_by("stop").to_pylist()
    table = Table(
        "playlist",
        "The playlist",
        f"{counted(len(entries), 'story', 'stories')}, in the order of playing.",
        [Column("Rank", "d"), Column("Story and music"), Column("Why")],
        [[entry["rank"], _heading(entry), entry["reason"]] for entry in entries],
    )
    title = f"A route of {stops[-1]['km']:,.0f} km" if len(stops) > 1 else "One place"
    caption = "The ring is the start, and grey dots are documents. Stories from elsewhere are not marked."
    figure = Figure("playlist-map", title, caption, _route_map(warehouse, stops, entries))
    return Section(
        "playlist", "One playlist", "", panels=[Panel(f"Listener {listener}", "", [figure], table=table)]
    )


def _heading(entry: Row) -> str:
    return " ♪ ".join(filter(None, [entry["title"], entry["track_title"] or entry["track_id"]]))


def _pin(row: Row, label: object = "", tip: str = "") -> Pin:
    return Pin(row["latitude"], row["longitude"], str(label), tip)


def _documents(warehouse: Warehouse, canvas: Canvas) -> list[tuple[str, Spec]]:
    """The identities and rows of some of the documents on the map, spread evenly."""
    cells: dict[tuple[int, int], tuple[str, Spec]] = {}
    cell = canvas.reach / 100
    for piece in warehouse.scan("document_identities", ["identity_id", "latitude", "longitude"]):
        spots = np.rint(canvas.spots(piece["latitude"].to_numpy(), piece["longitude"].to_numpy()) / cell)
        drawn = pa.table(
            {"x": spots[:, 0], "y": spots[:, 1], "id": pc.cast(piece["identity_id"], pa.string())}
        )
        inside = drawn.filter(np.abs(spots).max(axis=1) < 100)
        for x, y, identity in zip(
            *inside.group_by(["x", "y"]).aggregate([("id", "min")]).to_pydict().values(), strict=True
        ):
            identity = min(identity, cells.get((x, y), (identity,))[0])
            cells[x, y] = identity, {"x": round(x * cell, 3), "y": round(y * cell, 3)}
    return [cells[key] for key in sorted(cells)][:: len(cells) // _DOCUMENTS_SHOWN + 1]


def _identity_map(warehouse: Warehouse, identities: list[Row]) -> Spec:
    pins = [
        _pin(row, ", ".join(row["top_terms"].split(", ")[:2]), f"{row['identity_id']}: {row['top_terms']}")
        for row in identities
    ]
    canvas, colours = Canvas(pins), dict(zip((row["identity_id"] for row in identities), cycle(PALETTE)))
    dots = [row | {"colour": colours.get(identity, GREY)} for identity, row in _documents(warehouse, canvas)]
    centres = [
        row | {"colour": colour} for row, colour in zip(canvas.rows(pins), colours.values(), strict=True)
    ]
    labelled: list[Spec] = []
    for row in centres:
        gaps = np.array([(row["x"] - other["x"], row["y"] - other["y"]) for other in labelled]).reshape(-1, 2)
        if (np.abs(gaps) / canvas.reach > _LABEL_SIZE).any(axis=1).all():
            labelled.append(row)
    marks = canvas.place | {"color": {"field": "colour", "type": "nominal", "scale": None}}
    labels = canvas.place | {"text": {"field": "label"}}
    lettering = {"fontSize": 11, "fontWeight": 600, "dy": -14}
    return canvas.chart(
        [
            layer("circle", dots, marks, size=18, opacity=0.45),
            layer("point", centres, marks, size=130, **DOT),
            layer("text", labelled, labels, stroke="white", strokeWidth=3, **lettering),
            layer("text", labelled, labels, color=INK, **lettering),
        ]
    )


def _route_map(warehouse: Warehouse, stops: list[Row], entries: list[Row]) -> Spec:
    on_the_way = [entry for entry in entries if entry["km"] is not None]
    route, pins = list(map(_pin, stops)), [_pin(one, one["rank"], _heading(one)) for one in on_the_way]
    canvas = Canvas(route + pins)
    line, stories = [row | {"stop": stop} for stop, row in enumerate(canvas.rows(route))], canvas.rows(pins)
    return canvas.chart(
        [
            layer(
                "circle",
                [row for _, row in _documents(warehouse, canvas)],
                canvas.place,
                color=GREY,
                size=14,
                opacity=0.35,
            ),
            layer("line", line, canvas.place | {"order": {"field": "stop"}}, color=INK, strokeWidth=2.5),
            layer(
                "point", line[:1], canvas.place, color=INK, fill="white", size=120, strokeWidth=2.5, opacity=1
            ),
            layer("point", stories, canvas.place, color=ACCENT, size=40, **DOT),
            *canvas.discs(stories[:_MOST_NUMBERED], stories[_MOST_NUMBERED:] + line[:1]),
        ]
    )
