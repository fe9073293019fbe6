"""Where the check-ins are, and how to read them."""

from dataclasses import dataclass

from serendip.config.section import Section


@dataclass(frozen=True)
class Inputs:
    """The files or tables that `ingest` reads."""

    checkins: str | None = None
    pois: str | None = None
    cities: str | None = None
    train: str | None = None
    test: str | None = None
    validation: str | None = None


class InputSettings(Section):
    """How to read the files."""


class ColumnSettings(Section):
    """The source's name for each column that is not recognised."""


class FilterSettings(Section):
    """Which check-ins to keep."""
