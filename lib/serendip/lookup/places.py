"""The places that an answer may name."""

from collections.abc import Collection
from typing import NamedTuple

from serendip.categories import category_key
from serendip.config.settings import PrivacySettings
from serendip.warehouse.base import Warehouse


class Place(NamedTuple):
    region: str
    poi_id: str
    name: str | None = None
    category: str | None = None

    @property
    def title(self) -> str:
        return (self.name or self.poi_id) + (f" ({self.category})" if self.category else "")


def guards_for(warehouse: Warehouse, table: str, asked: PrivacySettings) -> PrivacySettings:
    """Each guard as it was set for this question, or else as `table` was made with it."""
    stored = warehouse.written(table).settings.get("privacy", {})
    return PrivacySettings(**stored | asked.model_dump(exclude_unset=True))


def allowed_places(
    warehouse: Warehouse, poi_ids: Collection[str], guards: PrivacySettings
) -> dict[tuple[str, str], Place]:
    """The places with these ids that `guards` let through, by region and id."""
    visitors = warehouse.totals("incidence", ["region", "poi_id"], {"poi_id": poi_ids})
    excluded = set(map(category_key, guards.exclude_categories))
    places = (Place(**row) for row in warehouse.fetch("pois", Place._fields, {"poi_id": poi_ids}).to_pylist())
    return {
        (place.region, place.poi_id): place
        for place in places
        if visitors[place.region, place.poi_id] >= guards.min_visitors
        and category_key(place.category or "") not in excluded
    }
