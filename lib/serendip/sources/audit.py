"""Accounts for every row, and stops an ingest whose result could not be trusted."""

from collections import Counter
from typing import Literal, NamedTuple

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from serendip.categories import MAX_CATEGORIES
from serendip.config.input import FilterSettings, InputSettings
from serendip.errors import InputError
from serendip.sources.columns import Wanted
from serendip.sources.delimited import NOT_UTF8
from serendip.sources.reader import encoding_remedy
from serendip.sources.tally import Tally
from serendip.sources.times import DAY_FIRST, EITHER_ORDER, MONTH_FIRST
from serendip.wording import counted, suggestion


class Accounting(NamedTuple):
    """What became of the rows of check-ins. `filtered` is None where no filter is set."""

    read: int
    kept: int
    duplicates: int
    rejected: int
    filtered: int | None = None

    @classmethod
    def of(cls, tally: Tally, filtering: bool) -> "Accounting":
        distinct = [(group.visits if group.timed else group.rows, group.wanted) for group in tally.usable]
        return cls(
            read=sum(group.rows or 0 for group in tally.groups),
            kept=sum(count for count, wanted in distinct if wanted),
            duplicates=sum(group.rows - group.visits for group in tally.usable if group.timed),
            rejected=sum(group.rows for group in tally.groups if group.reason),
            filtered=sum(count for count, wanted in distinct if not wanted) if filtering else None,
        )

    def counts(self) -> dict[str, int]:
        return {f"rows_{name}": count for name, count in self._asdict().items() if count is not None}

    def __str__(self) -> str:
        terms = [f"{self.kept:,} kept", counted(self.duplicates, "duplicate"), f"{self.rejected:,} rejected"]
        if self.filtered is not None:
            terms.append(f"{self.filtered:,} filtered out")
        return f"{counted(self.read, 'row')} read = {' + '.join(terms)}."


def date_order(
    path: str, reasons: Counter[str], rows: DataFrame
) -> Literal["day_first", "month_first"] | None:
    """The order of day and month that the whole column shows. None where no date has them before the year."""
    shown = [order for order in (DAY_FIRST, MONTH_FIRST) if reasons[order]]
    if len(shown) == 1:
        return "day_first" if shown == [DAY_FIRST] else "month_first"
    if not shown and not reasons[EITHER_ORDER]:
        return None
    cause = (
        "some dates have the day first and others the month"
        if shown
        else "no date shows which comes first, day or month"
    )
    examples = " and ".join(_example(rows, order) for order in shown or [EITHER_ORDER])
    raise InputError(f"{path}: {cause}, as in {examples}. Set input.date_order to day_first or month_first.")


def check_rows(
    path: str, read: int, reasons: Counter[str], rows: DataFrame, wanted: Wanted, settings: InputSettings
) -> None:
    """Refuses an input without rows, in another encoding, or with too many rejects."""
    if not read:
        raise InputError(f"{path} has column names but no rows. Export the {wanted.kind.noun} again.")
    # Once the user has named the encoding, a row that breaks it is only a damaged row.
    if reasons[NOT_UTF8] and not wanted.kind.encoding(settings):
        raise InputError(
            f"{path} is not UTF-8 in {counted(reasons[NOT_UTF8], 'row')}, "
            f"such as {_example(rows, NOT_UTF8)}. "
            f"{encoding_remedy(wanted)}; set it to utf-8 to reject those rows."
        )
    rejected = reasons.total()
    if rejected > settings.max_reject_share * read or rejected == read:
        commonest = sorted(reasons, key=lambda reason: (-reasons[reason], reason))[:3]
        examples = "".join(
            f"\n  {reason} ({reasons[reason]:,}): {_example(rows, reason)}" for reason in commonest
        )
        raise InputError(
            f"{path}: {rejected:,} of {counted(read, 'row')} cannot be used ({rejected / read:.1%}). "
            "Correct them or the columns settings, or raise input.max_reject_share "
            f"from {settings.max_reject_share:g}.{examples}"
        )


def check_time_unit(path: str, tally: Tally, settings: InputSettings) -> None:
    if not settings.time_unit and all(group.like_a_day for group in tally.usable):
        raise InputError(
            f"{path}: the times look like a spreadsheet's day numbers; as seconds they all fall on "
            "1 January 1970. Set input.time_unit to spreadsheet_days or seconds."
        )


def check_listed(path: str, tally: Tally, places: DataFrame) -> None:
    """Refuses a POI file that lacks the POIs of most check-ins."""
    total = sum(group.checkins for group in tally.usable)
    missing = sum(group.checkins for group in tally.usable if not group.listings)
    if 2 * missing > total:
        example = places.where(F.col("listings") == 0).agg(F.min("poi_id")).collect()[0][0]
        raise InputError(
            f"{path} lacks the POIs of {missing:,} of {counted(total, 'check-in')}, such as {example!r}. "
            "Give the POI file that belongs to these check-ins, or set columns.pois.poi_id."
        )


def too_many_categories(path: str) -> InputError:
    return InputError(
        f"{path} has more than {MAX_CATEGORIES:,} categories, the limit. "
        'Set columns.category to a coarser column, or to "" to go without.'
    )


def check_filters(path: str, tally: Tally, regions: list[str], wanted: FilterSettings) -> None:
    for name in wanted.regions:
        if name.lower() not in map(str.lower, regions):
            raise InputError(
                f"filter.regions names '{name}', which {path} lacks. {suggestion(name, regions)}"
            )
    if not tally.kept():
        raise InputError(
            f"Filters, as_of and forgotten users leave none of the check-ins of {path}. Check them."
        )


def _example(rows: DataFrame, reason: str) -> str:
    first = F.min(F.substring(F.make_valid_utf8("row"), 1, 200))
    return repr(rows.where(F.col("reason") == reason).agg(first).collect()[0][0])
