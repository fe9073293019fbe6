"""SyLAR's part of the report: which news suits which place, and how well music is matched."""

from collections import Counter

from serendip.report.findings import Finding
from serendip.report.journeys import identity_section, playlist_section
from serendip.report.parts import Column, Section, Table
from serendip.warehouse.base import Warehouse
from serendip.wording import counted

_PLACES_SHOWN = 50
_MEASURES = {
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "false_positive_rate": "False positive rate",
}
_KINDS = {"typical": "Stories typical of their place", "unusual": "Unusual there", "surprise": "Surprises"}
_COUNTED = {"documents": "document", "toponyms": "place name", "places": "target place", "tracks": "track"}


def content_summary(warehouse: Warehouse) -> list[str]:
    return [
        counted(warehouse.count(table), noun) for table, noun in _COUNTED.items() if warehouse.state(table)
    ]


def content_headline(warehouse: Warehouse) -> Finding:
    if warehouse.state("playlists"):
        kinds = _totals(warehouse, "playlists", "kind")
        stories = " ".join(f"{words}: {kinds[kind,]:,}." for kind, words in _KINDS.items())
        title = counted(_totals(warehouse, "playlists", "rank")[1,], "playlist")
        return Finding(f"{title} of local stories and music", stories)
    if not warehouse.state("suitability"):
        return Finding("News and music", "Run serendip sylar run for playlists.")
    pairs = counted(warehouse.count("suitability"), "pair")
    return Finding("News for each place", f"{pairs} of a document and a place suit each other.")


def content_sections(warehouse: Warehouse, listener: str | None) -> list[Section]:
    sections = [
        Section("news", "News", "", [_places(warehouse), _suitability_scores(warehouse)]),
        Section("music", "Music", "", [_verdicts(warehouse), _synthesis_scores(warehouse)]),
    ]
    filled = (section._replace(tables=[one for one in section.tables if one.rows]) for section in sections)
    playlist = [playlist_section(warehouse, listener)] if warehouse.state("playlists") else []
    return [*identity_section(warehouse), *playlist, *(section for section in filled if section.tables)]


def _totals(warehouse: Warehouse, table: str, *keys: str) -> Counter[tuple]:
    return warehouse.totals(table, keys) if warehouse.state(table) else Counter()


def _places(warehouse: Warehouse) -> Table:
    totals = sorted(_totals(warehouse, "suitability", "place_id").items(), key=lambda one: (-one[1], one[0]))
    shown = {place: count for (place,), count in totals[:_PLACES_SHOWN]}
    found = warehouse.fetch("places", ["place_id", "name"], {"place_id": shown}).to_pylist() if shown else []
    names = {row["place_id"]: row["name"] for row in found}
    return Table(
        "places",
        "The places with the most news",
        f"{len(shown):,} of the {counted(len(totals), 'place')} that some document suits.",
        [Column("Place"), Column("Id"), Column("Documents", ",")],
        [[names.get(place, place), place, count] for place, count in shown.items()],
    )


def _suitability_scores(warehouse: Warehouse) -> Table:
    rows = sorted(warehouse.records("suitability_scores"), key=lambda row: row["algorithm"])
    return Table(
        "suitability",
        "Against the labelled pairs",
        "random is what a fair coin is expected to score.",
        [Column("Algorithm"), *(Column(title, ".3f") for title in _MEASURES.values())],
        [[row["algorithm"], *(row[name] for name in _MEASURES)] for row in rows],
    )


def _verdicts(warehouse: Warehouse) -> Table:
    totals = _totals(warehouse, "document_music", "model", "verdict")
    columns = [Column("Model"), Column("Verdict"), Column("Tracks listed", ",")]
    rows = [[*key, count] for key, count in sorted(totals.items())]
    return Table("verdicts", "Music for the documents", "", columns, rows)


def _synthesis_scores(warehouse: Warehouse) -> Table:
    rows = sorted(warehouse.records("synthesis_metrics"), key=lambda row: (row["metric"], row["model"]))
    return Table(
        "synthesis",
        "Against the judged pairs",
        "Cross-validated by document.",
        [Column("Measure"), Column("Model"), Column("Value", ".3f"), Column("Above a coin", "+.1%")],
        [[row[name] for name in ("metric", "model", "value", "improvement")] for row in rows],
    )
