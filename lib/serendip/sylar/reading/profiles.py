"""Users' own places and institutions, with a row for each or a column for each kind."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from serendip.config.content.locality import GeotagSettings
from serendip.errors import InputError
from serendip.sources.reader import reading
from serendip.sylar.geotagging.locating import with_positions
from serendip.sylar.reading import cells, kinds
from serendip.sylar.reading.checking import Read
from serendip.sylar.reading.reader import Reader
from serendip.warehouse.content.feed import PLACE_KINDS, PROFILES

_PLACE = "(town|city|place|location)"
_SPELLINGS = {
    "home": f"(home|origin|birth){_PLACE}?|{_PLACE}of(origin|birth)|from|born(in)?",
    "current": f"current{_PLACE}?|({_PLACE}of|current)?residence|(lives?|living)(in)?",
    "visited": f"visit(s|ed)?({_PLACE}s?|cities)?|{_PLACE}svisited|travel(s|l?ed)?|trips?|holiday|vacation",
    "work": "work(place|s?at)?|employers?|employment|company|job",
    "school": "(high)?schools?|education|university|college|studied(at)?|almamater",
}

PROFILE = kinds.kind_of(
    "profiles",
    "profiles",
    "user_id",
    {
        **kinds.USER,
        "kind": f"{_PLACE}?(kind|type)",
        "name": f"{_PLACE}?name",
        **kinds.POSITION,
        **_SPELLINGS,
    },
    {
        "user_id": f"{kinds.VAGUE_USER['user_id']}|id",
        "kind": "category|relation|association|role",
        "name": f"{_PLACE}|value",
        "current": "city|location",
    },
)


def read_profiles(reader: Reader, path: str, settings: GeotagSettings) -> Read:
    """Rows of `profiles`. A place without a position gets that of its name."""
    opened = reader.open(path, PROFILE, reader.columns.profiles)
    rows, notes = opened.source.rows, []
    if "kind" in opened.absent:
        if not (given := [kind for kind in _SPELLINGS if kind not in opened.absent]):
            raise InputError(
                f"{path} has no column for kind, and none for any of {', '.join(_SPELLINGS)}. "
                f"Set {PROFILE.settings}.kind to its name."
            )
        rows = _lengthened(rows, given)
        notes = [f"{path} has no column for kind, so each name under {', '.join(given)} counts as a row."]
    is_place = F.col("kind").isin(*PLACE_KINDS)
    name = F.when(~cells.is_blank("name"), cells.prose("name"))
    rows = rows.withColumns({"kind": _kind(), "name": name, **cells.position()})
    rows = rows.withColumn("place", F.when(is_place & F.isnull("reason"), F.col("name")))
    with reading(path):
        rows = with_positions(reader.keep(rows), "place", settings)
    faults = [
        F.when(F.isnull("kind"), f"kind is none of {', '.join(_SPELLINGS)}"),
        F.when(F.isnull("name") & ~is_place, "no name"),
        F.when(F.isnull("name") & F.isnull("latitude"), "no name or usable coordinates"),
        F.when(is_place & F.isnull("latitude"), "no usable coordinates, and the gazetteer lacks the name"),
    ]
    read = opened.with_rows(rows).checked(
        {name: F.col(name) for name in PROFILES.columns}, faults, PROFILES.columns
    )
    return read._replace(notes=notes + read.notes)


def _kind() -> Column:
    plain = F.regexp_replace(F.lower("kind"), r"[\s\p{Punct}]", "")
    return F.coalesce(*(F.when(plain.rlike(f"^({spelt})$"), kind) for kind, spelt in _SPELLINGS.items()))


def _lengthened(rows: DataFrame, given: list[str]) -> DataFrame:
    """A row for each name in the columns `given`. A row that cannot be read stays one row."""
    entries = F.when(F.isnull("reason"), F.concat(*map(_entries, given)))
    nothing = F.lit(None).cast("string")
    return (
        rows.select("source", "row", "reason", "user_id", F.inline_outer(entries))
        .where(F.isnotnull("reason") | F.isnotnull("name"))
        .withColumns({"latitude": nothing, "longitude": nothing})
    )


def _entries(kind: str) -> Column:
    """A comma is part of a name, so only a list, semicolons, bars and line breaks part names."""
    text = F.when(cells.is_blank(kind), "").otherwise(F.col(kind))
    names = F.coalesce(F.from_json(text, "array<string>"), F.split(text, r"\s*[;|\n]\s*"))
    return F.transform(
        F.array_remove(names, ""), lambda name: F.struct(F.lit(kind).alias("kind"), name.alias("name"))
    )
