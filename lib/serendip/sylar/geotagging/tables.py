"""What geotagging writes."""

from serendip.warehouse.tables import Table

_SPAN = "doc_id string, part string, start int, end int, phrase string"

TOPONYMS = Table(
    f"{_SPAN}, geonames_id bigint, latitude double, longitude double, name string, kind string, "
    "granularity int, hierarchy string, importance double",
    "One mention of a place. start and end count characters from 0 in the part, 'title' or 'text', and end "
    "is exclusive. Of kind 'guess', a name that the gazetteer lacks, put at a place named near it.",
)
ENTITIES = Table(
    f"{_SPAN}, kind string, entity string",
    "One mention of a person or an organisation, with start and end as in toponyms. entity is the name, "
    "completed where the document gives a person's in full elsewhere.",
)
TABLES = {"toponyms": TOPONYMS, "entities": ENTITIES}
