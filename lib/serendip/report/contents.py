"""Reads a warehouse and puts the report's parts in order."""

from datetime import datetime
from typing import NamedTuple

from serendip.config import Settings
from serendip.report.census import data_section, method_section, read_sizes, summary
from serendip.report.comparing import Tile, models_section, tiles, trade_off
from serendip.report.findings import Finding, findings
from serendip.report.journeys import sample_listener
from serendip.report.lengths import lengths_section
from serendip.report.locality import content_headline, content_sections, content_summary
from serendip.report.parts import Figure, Section, Table
from serendip.report.person import person_section, sample_user
from serendip.report.reading import is_stale, made_with
from serendip.report.regions import regions_section
from serendip.report.results import read_results
from serendip.report.style import colours_of
from serendip.report.sweeps import read_sweeps
from serendip.report.tuning import tuning_section
from serendip.stages.registry import DEMO_MARK
from serendip.warehouse.base import Warehouse
from serendip.warehouse.state import TableState

_REMEDIES = {
    "metrics": "serendip evaluate",
    "tuning": "serendip tune",
    "suitability": "serendip sylar suitability",
    "document_music": "serendip sylar synthesis",
    "identities": "serendip sylar identity",
    "playlists": "serendip sylar run",
}
_SHAPE_LISTS = ("alpha", "fallback", "privacy", "models", "tuned")


class Report(NamedTuple):
    """`time` is that of the results, so the same tables always give the same page."""

    time: datetime
    is_synthetic: bool
    summary: list[str]
    warnings: list[str]
    findings: list[Finding]
    tiles: list[Tile]
    lead: Figure | None
    sections: list[Section]

    @property
    def figures(self) -> list[Figure]:
        panels = [panel for section in self.sections for panel in section.panels]
        return [*filter(None, [self.lead]), *(figure for panel in panels for figure in panel.figures)]

    @property
    def tables(self) -> list[Table]:
        beside = [panel.table for section in self.sections for panel in section.panels if panel.table]
        return [table for section in self.sections for table in section.tables] + beside


def build_report(warehouse: Warehouse, settings: Settings, user: str | None = None) -> Report:
    listener = sample_listener(warehouse) if user is None and settings.report.sample_user else user
    content = [state for table in ("documents", "tracks", "playlists") if (state := warehouse.state(table))]
    if content and not warehouse.state("pois"):
        return Report(
            time=max(state.time for state in content),
            is_synthetic=_is_demo(content[0]),
            summary=content_summary(warehouse),
            warnings=_warnings(warehouse),
            findings=[content_headline(warehouse)],
            tiles=[],
            lead=None,
            sections=content_sections(warehouse, listener),
        )
    if user is not None and not _has_rows(warehouse, "playlists", user):
        listener = None
    elif user is not None and not _has_rows(warehouse, "incidence", user):
        user = None
    ingested = warehouse.written("pois")
    sizes, results, sweeps = read_sizes(warehouse), read_results(warehouse, settings), read_sweeps(warehouse)
    sweeps.sort(key=lambda sweep: sweep.model != results.chosen)
    tuned = [model for sweep in sweeps for model in (sweep.model, *(peer for peer, _ in sweep.peers))]
    colours = colours_of([*results.models, *tuned], results.chosen)
    if user is None and settings.report.sample_user and sizes:
        user = sample_user(warehouse, sizes[0].region)

    sections = [data_section(sizes)]
    if results.models:
        sections += [models_section(results), lengths_section(results, colours)]
    sections.append(tuning_section(sweeps, colours))
    if len(sizes) > 1:
        sections.append(regions_section(sizes, results, sweeps))
    sections += [
        person_section(warehouse, settings, user),
        *content_sections(warehouse, listener),
        method_section(warehouse),
    ]
    return Report(
        time=(warehouse.state("metrics") or ingested).time,
        is_synthetic=_is_demo(ingested),
        summary=summary(sizes) + ([f"lists of {results.n}"] if results.models else []),
        warnings=_warnings(warehouse),
        findings=findings(results, sweeps),
        tiles=tiles(results),
        lead=trade_off(results, colours),
        sections=sections,
    )


def _is_demo(state: TableState) -> bool:
    return bool(state.stamp and state.stamp.run_id.endswith(DEMO_MARK))


def _has_rows(warehouse: Warehouse, table: str, user: str) -> bool:
    return bool(warehouse.state(table) and len(warehouse.fetch(table, ["user_id"], {"user_id": [user]})))


def _warnings(warehouse: Warehouse) -> list[str]:
    warnings = [
        f"The data has changed since the {table} table was made. Run `{command}`."
        for table, command in _REMEDIES.items()
        if is_stale(warehouse, table)
    ]
    scored, published = made_with(warehouse, "metrics"), made_with(warehouse, "recommendations")
    if keys := [
        key for key in _SHAPE_LISTS if scored and published and scored.get(key) != published.get(key)
    ]:
        warnings.append(
            f"The published lists were made with other settings than were scored here ({', '.join(keys)}). "
            "Run `serendip run` to bring both up to date."
        )
    return warnings
