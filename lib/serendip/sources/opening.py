"""Opens every input of an ingest with the columns that the settings ask for."""

from typing import NamedTuple

from pyspark.sql import SparkSession

from serendip.config import Inputs, Settings
from serendip.config.input import PARTS
from serendip.errors import InputError
from serendip.sources.cities import Cities, read_cities
from serendip.sources.columns import Wanted
from serendip.sources.kinds import CHECKINS, POIS, SPLIT
from serendip.sources.reader import Source, read_source


class Opened(NamedTuple):
    """`parts` has the check-ins under None, or else each part of a split under its name."""

    parts: dict[str | None, Source]
    pois: Source | None
    cities: Cities | None

    @property
    def path(self) -> str:
        return " and ".join(source.path for source in self.parts.values())

    @property
    def sources(self) -> list[Source]:
        return [*self.parts.values(), *([self.pois] if self.pois else [])]

    def has(self, role: str) -> bool:
        return bool(self.path_of(role))

    def path_of(self, role: str) -> str:
        return " and ".join(source.path for source in self.sources if role in source.rows.columns)


def open_inputs(spark: SparkSession, inputs: Inputs, settings: Settings) -> Opened:
    """Raises `InputError` for whatever the heads of the inputs show to be wrong."""
    inputs.check()
    paths = inputs.given()
    for_checkins, for_pois = _wanted(inputs, settings)
    parts: dict[str | None, Source] = {
        None if name == "checkins" else name: read_source(spark, paths[name], for_checkins, settings.input)
        for name in ("checkins", *PARTS)
        if name in paths
    }
    pois = read_source(spark, paths["pois"], for_pois, settings.input) if inputs.pois else None
    cities = read_cities(spark, paths["cities"], settings.input) if inputs.cities else None
    opened = Opened(parts, pois, cities)
    _check_needs(opened, (for_checkins, for_pois), settings)
    return opened


def _wanted(inputs: Inputs, settings: Settings) -> tuple[Wanted, Wanted]:
    chosen = settings.columns.model_dump(exclude={"pois"}, exclude_none=True)
    chosen_for_pois = settings.columns.pois.model_dump(exclude_none=True)
    # Cities replace a region column, and nothing else needs the country.
    unread = {"region": ""} if inputs.cities else {"country": ""}
    # A POI's detail may be in either file, so its name is offered to both.
    offered = {
        role: name
        for role, name in chosen.items()
        if inputs.pois and role in POIS.names and isinstance(name, str)
    }
    chosen = {role: name for role, name in chosen.items() if role not in offered}
    return (
        Wanted(CHECKINS if inputs.checkins else SPLIT, chosen | unread, offered),
        Wanted(POIS, chosen_for_pois | unread, offered),
    )


def _check_needs(opened: Opened, wanted: tuple[Wanted, Wanted], settings: Settings) -> None:
    for role, name in wanted[0].offered.items():
        if name and not any(role in found.offers_taken for found in wanted):
            paths = " nor ".join(source.path for source in opened.sources)
            raise InputError(
                f"Neither {paths} has a column {name!r}, which columns.{role} names. Correct it."
            )
    if opened.cities and not (opened.has("latitude") and opened.has("longitude")):
        raise InputError(
            f"--cities needs coordinates, and {opened.path} has none. "
            "Give --pois, or set columns.latitude and columns.longitude."
        )
    timed = all("timestamp" in source.rows.columns for source in opened.parts.values())
    if (settings.filter.start or settings.filter.end) and not timed:
        raise InputError(
            f"filter.start and filter.end need times, and {opened.path} has none. Set columns.timestamp, or "
            "unset them."
        )
