"""Where the check-ins are, and how to read them."""

import re
from dataclasses import dataclass, fields
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Literal, Self
from zoneinfo import available_timezones

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from serendip.config.section import Count, Listed, Section
from serendip.errors import InputError

URI = re.compile(r"[A-Za-z][\w+.-]+:/")
PARTS = ("train", "validation", "test")


@dataclass(frozen=True)
class Inputs:
    """The files or tables that `ingest` reads."""

    checkins: str | None = None
    pois: str | None = None
    cities: str | None = None
    train: str | None = None
    test: str | None = None
    validation: str | None = None

    def given(self) -> dict[str, str]:
        """The path of each input that is set."""
        return {field.name: str(path) for field in fields(self) if (path := getattr(self, field.name))}

    def check(self) -> None:
        """Raises `InputError` unless there are either check-ins or the parts of a split."""
        if self.checkins and (self.train or self.test or self.validation):
            raise InputError(
                "--checkins cannot be combined with --train, --test or --validation. Choose one."
            )
        if not self.checkins and not (self.train and self.test):
            raise InputError("There is nothing to ingest. Give --checkins, or both --train and --test.")


def _known_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError("there is no such encoding. Examples are cp1252, utf-16 and shift_jis.") from None
    return name


def _known_zone(name: str) -> str:
    if name != "UTC" and name not in available_timezones():
        raise ValueError("there is no such time zone. Examples are UTC and America/New_York.")
    return name


def _day_or_instant(value: object) -> object:
    if not isinstance(value, str | int):
        return value
    text = str(value)
    return date.fromisoformat(text) if len(text) <= len("2012-04-03") else datetime.fromisoformat(text)


def _instant(moment: date) -> datetime:
    instant = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    return instant if instant.tzinfo else instant.replace(tzinfo=UTC)


Encoding = Annotated[str, AfterValidator(_known_encoding)]
Moment = Annotated[datetime | date, BeforeValidator(_day_or_instant)]
ColumnChoice = Count | str | None


class InputSettings(Section):
    """How to read the files."""

    encoding: Encoding | None = None
    pois_encoding: Encoding | None = None
    cities_encoding: Encoding | None = None
    multiline: bool = False
    date_order: Literal["day_first", "month_first"] | None = None
    time_unit: Literal["seconds", "milliseconds", "spreadsheet_days"] | None = None
    time_zone: Annotated[str, AfterValidator(_known_zone)] = "UTC"
    city_radius_km: Annotated[float, Field(gt=0, le=20_000)] = 50
    max_reject_share: Annotated[float, Field(ge=0, le=1)] = 0.05


class PoiColumnSettings(Section):
    """A column's name, its position from 1, or "" to leave it unread."""

    poi_id: ColumnChoice = None
    name: ColumnChoice = None
    category: ColumnChoice = None
    latitude: ColumnChoice = None
    longitude: ColumnChoice = None
    region: ColumnChoice = None
    country: ColumnChoice = None


class ColumnSettings(PoiColumnSettings):
    """The source's name for each column that is not recognised. `pois` is for the POI file alone."""

    user_id: ColumnChoice = None
    timestamp: ColumnChoice = None
    utc_offset_minutes: ColumnChoice = None
    count: ColumnChoice = None
    pois: PoiColumnSettings = PoiColumnSettings()


class FilterSettings(Section):
    """Which check-ins to keep."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    start: Moment | None = None
    end: Moment | None = None
    regions: Annotated[tuple[str, ...], Listed] = ()
    min_user_checkins: Count = 1
    min_poi_checkins: Count = 1

    @property
    def active(self) -> bool:
        return self.model_dump() != FilterSettings().model_dump()

    @property
    def first_instant(self) -> datetime | None:
        return _instant(self.start) if self.start else None

    @property
    def last_instant(self) -> datetime | None:
        """A date as `end` includes the whole of that day."""
        if self.end and not isinstance(self.end, datetime):
            return _instant(self.end) + timedelta(days=1, microseconds=-1)
        return _instant(self.end) if self.end else None

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.first_instant and self.last_instant and self.first_instant > self.last_instant:
            raise ValueError("filter.start is after filter.end.")
        return self
