"""The anomalies and surprises of a block of collections, with their reasons. Nothing here needs Spark."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise, zip_longest
from typing import NamedTuple
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from serendip.config.content.anomaly import AnomalySettings
from serendip.sylar.anomaly.rules import RULES, many_small_fits
from serendip.sylar.anomaly.stock import Shelf, Stock
from serendip.sylar.anomaly.taste import Norm, Sense, Taste
from serendip.warehouse.table import Table

SIDE_TASTE, NEW_GROUND, OUT_OF_PLACE, RARITY = APPROACHES = (
    "side_taste",
    "new_ground",
    "out_of_place",
    "rarity",
)
FINDINGS = Table(
    "owner string, track_id string, method string, score double, reason string, rule string, "
    "approach string, rank int",
    "An anomaly of a collection, which has a rule, or a surprise, which has an approach and a rank.",
)
_HOW = ("", "one of a small group apart from the rest", "far from the rest", "between two kinds of sound")


class Finding(NamedTuple):
    track_id: str
    method: str
    score: float
    reason: str
    rule: str | None = None
    approach: str | None = None
    rank: int | None = None


def findings_in(tracks: pa.Table, stock: Stock, settings: AnomalySettings, personal: bool) -> pa.Table:
    """`FINDINGS` for `tracks`, which have an `owner`. Only `personal` collections get surprises."""
    tracks = tracks.sort_by([("owner", "ascending"), ("track_id", "ascending")])
    owners = pc.run_end_encode(tracks["owner"].combine_chunks())
    ids, names = tracks["track_id"].to_numpy(), tracks["name"].to_numpy()
    in_stock = np.asarray(pc.index_in(tracks["track_id"], stock.tracks["track_id"]).fill_null(-1))
    sensed = [(shelf, *shelf.sense.points(tracks)) for shelf in stock.shelves()]
    found: list[tuple[str | None, Finding]] = []
    with many_small_fits():
        bounds = pairwise([0, *owners.run_ends.to_pylist()])
        for owner, (start, end) in zip(owners.values.to_pylist(), bounds, strict=True):
            unheard = np.ones(len(stock.tracks) + 1, bool)
            unheard[in_stock[start:end]] = False
            own, akin, novel = [], [], []
            for shelf, rows, points in sensed:
                part = slice(*rows.searchsorted([start, end]))
                if taste := Taste.of(shelf.sense, points[part], settings):
                    own += _anomalies(taste, ids[rows[part]])
                    if personal:
                        akin.append(_side_tastes(taste, names[rows[part]], shelf, unheard, settings.top_n))
                        novel.append(_new_ground(taste, shelf.part(_draw(owner)), unheard, settings.top_n))
            offered: set[str] = set()
            own += _ranked(map(_in_turns, akin), SIDE_TASTE, offered, settings.top_n)
            own += _ranked(novel, NEW_GROUND, offered, settings.top_n)
            found += [(owner, finding) for finding in own]
    return _table(found)


def anomalies_under(norms: Sequence[tuple[Sense, Norm]], tracks: pa.Table) -> pa.Table:
    """`FINDINGS` without an owner: the `tracks` that are anomalous by `norms` learned elsewhere."""
    ids, found = tracks["track_id"].to_numpy(), []
    for sense, norm in norms:
        rows, points = sense.points(tracks)
        found += _anomalies(Taste.under(sense, norm, points), ids[rows])
    return _table([(None, finding) for finding in found])


def _anomalies(taste: Taste, ids: np.ndarray) -> list[Finding]:
    sense, (rule, strangeness) = taste.sense, taste.verdicts
    return [
        Finding(
            ids[row],
            sense.method,
            strangeness[row],
            f"{_HOW[rule[row]]}, with {sense.traits(taste.points, row, taste.norm)}",
            RULES[rule[row]],
        )
        for row in taste.anomalies
    ]


def _side_tastes(
    taste: Taste, names: np.ndarray, shelf: Shelf, unheard: np.ndarray, count: int
) -> list[list[Finding]]:
    """A queue for each anomaly, so that no one of them fills the list."""
    sense, queues = taste.sense, []
    for seed, chosen, likeness in taste.side_tastes(shelf.points, unheard[shelf.rows], count):
        traits = sense.traits(taste.points, seed, taste.norm)
        reason = f"{sense.resembling} {names[seed]}, which stands out in your listening with {traits}"
        offers = zip(shelf.ids[chosen], likeness.tolist(), strict=True)
        queues.append([Finding(track, sense.method, score, reason) for track, score in offers])
    return queues


def _new_ground(taste: Taste, shelf: Shelf, unheard: np.ndarray, count: int) -> Iterator[Finding]:
    """Twice the `count`, since as many may have been offered as side tastes."""
    sense = taste.sense
    for row, score in zip(*taste.new_ground(shelf.points, unheard[shelf.rows], 2 * count), strict=True):
        reason = f"would stand out in your listening with {sense.traits(shelf.points, row, taste.norm)}"
        yield Finding(shelf.ids[row], sense.method, score, reason)


def _draw(owner: str) -> int:
    return crc32(owner.encode())


def _in_turns(queues: Iterable[Iterable[Finding]]) -> Iterator[Finding]:
    return filter(None, chain.from_iterable(zip_longest(*queues)))


def _ranked(
    queues: Iterable[Iterable[Finding]], approach: str, offered: set[str], count: int
) -> list[Finding]:
    """The first `count` tracks that have not been `offered`, which then have."""
    ranked: list[Finding] = []
    for finding in _in_turns(queues):
        if finding.track_id not in offered:
            offered.add(finding.track_id)
            ranked.append(finding._replace(approach=approach, rank=len(ranked) + 1))
            if len(ranked) == count:
                break
    return ranked


def _table(found: list[tuple[str | None, Finding]]) -> pa.Table:
    columns = list(zip(*((owner, *finding) for owner, finding in found), strict=True))
    return pa.table(columns, schema=FINDINGS.arrow) if found else FINDINGS.arrow.empty_table()
