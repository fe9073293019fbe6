"""How much data there is, and how the tables came to be."""

from collections import Counter
from typing import Any, NamedTuple

from serendip.config.loading import flatten
from serendip.report.parts import Column, Section, Table
from serendip.report.reading import made_with
from serendip.warehouse.base import Warehouse
from serendip.wording import counted

_LARGEST_SHOWN = 5
_HELD_OUT = {
    "per_user": "the latest 30% of each user's check-ins are",
    "global": "all check-ins after one moment are",
    "leave_last_out": "each user's last visit is",
}
_METHOD = (
    "A hit is a listed place that the user first visited in the held-out part. Intervals are 95% bootstrap "
    "intervals over users. A difference is claimed only where its paired test gives p < 0.05 after Holm's "
    "correction over a metric's pairs of models. Past visits cannot show whether someone would have liked "
    "a place that they never heard of; only a live trial can."
)


class Size(NamedTuple):
    """Only the places and categories are known before an evaluation."""

    region: str
    pois: int
    categories: int | None
    users: int | None = None
    pairs: int | None = None
    train_checkins: int | None = None
    test_checkins: int | None = None

    @property
    def checkins(self) -> int | None:
        return None if self.train_checkins is None else self.train_checkins + (self.test_checkins or 0)


def read_sizes(warehouse: Warehouse) -> list[Size]:
    """Every region, the largest first."""
    sizes = [Size(**row) for row in warehouse.records("regions", Size._fields)] or _from_pois(warehouse)
    return sorted(sizes, key=lambda size: (-(size.users or 0), -size.pois, size.region))


def summary(sizes: list[Size]) -> list[str]:
    whole = _together(sizes)
    counts = {"region": len(sizes), "user": whole.users, "place": whole.pois, "check-in": whole.checkins}
    return [counted(count, noun) for noun, count in counts.items() if count]


def data_section(sizes: list[Size]) -> Section:
    shown = [(_together(sizes), sizes)] if len(sizes) > 1 else []
    shown += [(size, [size]) for size in sizes[:_LARGEST_SHOWN]]
    columns = [
        Column("Region"),
        *(Column(title, ",") for title in ("Users", "Places", "Categories", "Check-ins", "Held out")),
        Column("Sparsity", ".2%", "The share of a region's user–place pairs that have no check-in."),
    ]
    rows = [
        [
            size.region,
            size.users,
            size.pois,
            size.categories,
            size.checkins,
            size.test_checkins,
            _sparsity(parts),
        ]
        for size, parts in shown
    ]
    caption = "Someone who checked in in several regions counts in each." if len(sizes) > 1 else ""
    if len(sizes) > _LARGEST_SHOWN:
        caption += f" The {_LARGEST_SHOWN} largest of {len(sizes):,} regions are shown."
    return Section("data", "Data", "", [Table("data", "The check-ins", caption, columns, rows)])


def method_section(warehouse: Warehouse) -> Section:
    settings = made_with(warehouse, "metrics") or made_with(warehouse, "recommendations")
    runs = warehouse.records("runs", ["stage", "finished_at", "seconds"])
    # The page's own making is left out, or no page would equal the one before it.
    runs = [run for run in runs if run["stage"] != "report"]
    latest = {run["stage"]: run for run in sorted(runs, key=lambda run: run["finished_at"])}
    tables = [
        Table(
            "settings",
            "Settings",
            "As recorded with the results.",
            [Column("Setting"), Column("Value")],
            sorted((name, _shown(value)) for name, value in flatten(settings) if value is not None),
            folded=True,
        ),
        Table(
            "stages",
            "Stages",
            "The latest run of each.",
            [Column("Stage"), Column("Finished, UTC"), Column("Seconds", ".1f")],
            [[name, f"{run['finished_at']:%Y-%m-%d %H:%M}", run["seconds"]] for name, run in latest.items()],
            folded=True,
        ),
    ]
    split = _HELD_OUT.get(settings.get("evaluate", {}).get("split"))
    text = f"Unless the input came already split, {split} held out. " if split else ""
    text += _METHOD
    if settings.get("fallback"):
        text += " Short lists are filled with popular places, which count towards each model's scores."
    return Section("method", "Method", text, [table for table in tables if table.rows])


def _from_pois(warehouse: Warehouse) -> list[Size]:
    totals = warehouse.totals("pois", ["region", "category"])
    pois: Counter[str] = Counter()
    for (region, _), count in totals.items():
        pois[region] += count
    categories = Counter(region for region, category in totals if category)
    return [Size(region, count, categories[region]) for region, count in pois.items()]


def _together(sizes: list[Size]) -> Size:
    """Regions share their categories, so those do not add up."""
    sums: dict[str, Any] = {
        field: sum(getattr(size, field) or 0 for size in sizes) or None for field in Size._fields[1:]
    }
    return Size("All regions", **sums)._replace(categories=None)


def _sparsity(sizes: list[Size]) -> float | None:
    cells = sum((size.users or 0) * size.pois for size in sizes)
    return 1 - sum(size.pairs or 0 for size in sizes) / cells if cells else None


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "none"
    return str(value).lower() if isinstance(value, bool) else str(value)
