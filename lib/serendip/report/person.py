"""One user's history and list, as far as the privacy guards let them be shown."""

from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from serendip.config import Settings
from serendip.lookup.explaining import explain
from serendip.lookup.places import allowed_places, guards_for
from serendip.report.canvas import Pin
from serendip.report.maps import place_map
from serendip.report.parts import Column, Figure, Panel, Section, Table
from serendip.warehouse.base import Warehouse
from serendip.wording import counted

_CANDIDATES = 200
_READABLE_HISTORY = 25
_NOBODY = (
    "A person's history is shown only on request. For a map of one user's places and list, with the reason "
    "for each place, run `serendip report --user ID`."
)


def sample_user(warehouse: Warehouse, region: str) -> str | None:
    """Among users with the longest lists from the model itself, one whose history fits on a map."""
    if not warehouse.state("recommendations"):
        return None
    order = [("rank", "descending"), ("user_id", "ascending")]
    best = None
    for piece in warehouse.scan(
        "recommendations", ["user_id", "rank"], {"region": [region], "source": ["model"]}
    ):
        best = (pa.concat_tables([best, piece]) if best else piece).sort_by(order)[:_CANDIDATES]
    if not best:
        return None
    users = best.filter(pc.field("rank") == best["rank"][0])["user_id"].to_pylist()
    sizes = warehouse.totals("incidence", ["user_id"], {"region": [region], "user_id": users})
    fits = [(abs(size - _READABLE_HISTORY), user) for (user,), size in sizes.items()]
    return min(fits)[1] if fits else None


def person_section(warehouse: Warehouse, settings: Settings, user: str | None) -> Section:
    if user is None:
        return Section("person", "One user", _NOBODY)
    explanations = explain(warehouse, user, settings)
    visits = warehouse.fetch("incidence", ["region", "poi_id", "checkins"], {"user_id": [user]}).to_pylist()
    guards = guards_for(warehouse, "recommendations", settings.privacy)
    allowed = allowed_places(warehouse, {visit["poi_id"] for visit in visits}, guards)
    listed = {entry.place.poi_id for explanation in explanations for entry in explanation.entries}
    positions = _positions(warehouse, listed | {poi for _, poi in allowed})

    panels = []
    for number, (region, model, entries, remarks) in enumerate(explanations, start=1):
        own = {visit["poi_id"]: visit["checkins"] for visit in visits if visit["region"] == region}
        history = [
            Pin(*positions[region, poi], "", f"{allowed[region, poi].title}\n{counted(count, 'check-in')}")
            for poi, count in sorted(own.items())
            if (region, poi) in allowed and (region, poi) in positions
        ]
        pins = [
            Pin(*positions[region, place.poi_id], str(rank), f"{rank}. {place.title}\n{reason}")
            for rank, place, reason in entries
            if (region, place.poi_id) in positions
        ]
        text = [f"The user has been to {counted(len(own), 'place')}."]
        if hidden := sum((region, poi) not in allowed for poi in own):
            text.append(f"The privacy guards hide {hidden:,} of them.")
        figures = []
        if history or pins:
            spec = place_map(warehouse, region, history, pins)
            caption = "Grey shows where the region's places are dense. North is up."
            figures.append(Figure(f"map-{number}", "Where they went, and what is listed", caption, spec))
        table = Table(
            f"list-{number}",
            f"The list from {model}",
            f"{counted(len(entries), 'place')}, best first.",
            [Column("Rank", "d"), Column("Place"), Column("Why")],
            [[rank, place.title, reason] for rank, place, reason in entries],
        )
        title = f"User {user}" + ("" if region == "all" else f" in {region}")
        panels.append(Panel(title, " ".join(text + remarks), figures, table=table))
    return Section("person", "One user", "", panels=panels)


def _positions(warehouse: Warehouse, pois: Collection[str]) -> dict[tuple[str, str], tuple[float, float]]:
    places = warehouse.fetch("pois", ["region", "poi_id", "latitude", "longitude"], {"poi_id": pois})
    return {
        (row["region"], row["poi_id"]): (row["latitude"], row["longitude"])
        for row in places.drop_null().to_pylist()
    }
