"""The `report` stage: puts the page where it belongs."""

from serendip.config import Settings
from serendip.errors import InputError, MissingDataError
from serendip.report.page import render_report
from serendip.stages.job import Job
from serendip.warehouse.base import Warehouse
from serendip.warehouse.delivering import REPORT_MARK, contents_of, deliver, report_place


def publish_report(warehouse: Warehouse, settings: Settings, user: str | None = None) -> tuple[str, bool]:
    """Returns the page's place, and whether the page there was another."""
    place = report_place(warehouse, settings)
    if not place:
        raise InputError("A catalog schema has no folder for the report. Set report.output to a path.")
    page, old = render_report(warehouse, settings, user).encode(), contents_of(place)
    if old and REPORT_MARK not in old:
        raise InputError(f"{place} exists, and is not a report by Serendip. Move it, or set report.output.")
    if page != old:
        deliver(place, lambda path: path.write_bytes(page))
    return place, page != old


def run(job: Job) -> None:
    """The tables are published by now, so a report that nobody asked for does not fail the run."""
    try:
        place, is_new = publish_report(job.warehouse, job.settings)
    except InputError as error:
        raise (error if job.settings.report.output else MissingDataError(error)) from None
    job.has_published = is_new
    job.say(f"The report is {place}")
