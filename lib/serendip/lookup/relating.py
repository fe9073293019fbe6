"""The places that are visited together with a place."""

from typing import NamedTuple

from serendip.config import Settings
from serendip.errors import InputError
from serendip.lookup.places import Place, allowed_places, guards_for
from serendip.warehouse.base import Warehouse


class Related(NamedTuple):
    place: Place
    covisitors: int
    npmi: float


def related(warehouse: Warehouse, poi: str, settings: Settings | None = None) -> dict[Place, list[Related]]:
    """For `poi` in each of its regions, the `top_n` places with the highest NPMI. Empty if it is guarded."""
    settings = settings or Settings()
    guards = guards_for(warehouse, "covisits", settings.privacy)
    if not warehouse.fetch("pois", ["poi_id"], {"poi_id": [poi]}):
        raise InputError(
            f"There is no POI '{poi}' in {warehouse.location}. Ids are text, exactly as in the input."
        )
    pairs = [
        (row["region"], row[other], row["covisitors"], row["npmi"])
        for own, other in (("poi_a", "poi_b"), ("poi_b", "poi_a"))
        for row in warehouse.fetch("covisits", where={own: [poi]}).to_pylist()
        if row["covisitors"] >= guards.min_visitors
    ]
    places = allowed_places(warehouse, {poi, *(pair[1] for pair in pairs)}, guards)
    found: dict[Place, list[Related]] = {places[key]: [] for key in sorted(places) if key[1] == poi}
    for region, other, covisitors, npmi in sorted(pairs, key=lambda pair: (-pair[3], -pair[2], pair[1])):
        if (region, poi) in places and (region, other) in places:
            found[places[region, poi]].append(Related(places[region, other], covisitors, npmi))
    return {place: others[: settings.top_n] for place, others in found.items()}
