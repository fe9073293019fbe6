"""The texts nearest to each place, from k-d trees over blocks of locations."""

from collections.abc import Iterator
from functools import partial
from math import ceil

import numpy as np
import pandas as pd
import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from scipy.spatial import KDTree

from serendip.geography import km_of, unit_vectors
from serendip.sylar.identity.locating import POSITION
from serendip.warehouse.table import Table

BLOCK_LOCATIONS, BLOCK_PLACES = 500_000, 50_000
_FOUND = Table("place_id string, pool string, doc_id string, order double", "")
_CELLS = 1_000_000
# Pools lie this far apart along a fourth axis. No two points on the unit sphere do, so one tree serves all.
_APART = 4.0


def nearest(locations: DataFrame, places: DataFrame, count: int) -> DataFrame:
    """For each place and pool, at least its `count` nearest texts. `order` is the distance in kilometres.

    `locations` has pool, doc_id, text_id and a position, and `places` pool, place_id and a position.
    All locations of one text are in one block, which lists the text once, as its nearest copy.
    """
    blocks = max(ceil(locations.count() / BLOCK_LOCATIONS), 1)
    parts = max(ceil(places.count() / BLOCK_PLACES), 1)
    indexed = locations.select(
        "pool",
        "doc_id",
        "text_id",
        *POSITION,
        _one("text_id", blocks).alias("block"),
        _all(parts).alias("part"),
    )
    asking = places.select(
        "pool", "place_id", *POSITION, _all(blocks).alias("block"), _one("place_id", parts).alias("part")
    )
    both = indexed.groupBy("block", "part").cogroup(asking.groupBy("block", "part"))
    return both.applyInArrow(lambda texts, targets: nearest_in_block(texts, targets, count), _FOUND.schema)


def nearest_in_block(locations: pa.Table, places: pa.Table, count: int) -> pa.Table:
    """Ties go by doc_id."""
    if not (len(locations) and len(places)):
        return _FOUND.arrow.empty_table()
    sites, site = locations.sort_by("doc_id").to_pandas(), ["pool", *POSITION]
    # Whatever follows the first texts of one position is never listed for it.
    sites = sites.drop_duplicates([*site, "text_id"]).groupby(site, sort=False).head(count)
    pools = pd.Index(sites["pool"].unique())
    search = partial(_search, KDTree(_points(sites, pools)), sites["text_id"].to_numpy(), count)
    found = pd.concat(search(_points(places.to_pandas(), pools), np.arange(len(places)), 3 * count))
    listed = places.select(["place_id", "pool"]).take(found["place"].to_numpy())
    ids = pa.array(sites["doc_id"]).take(found["site"].to_numpy())
    columns = [*listed.columns, ids, km_of(found["chord"].to_numpy())]
    return pa.table(columns, _FOUND.columns).cast(_FOUND.arrow)


def _search(
    tree: KDTree, texts: np.ndarray, count: int, points: np.ndarray, places: np.ndarray, width: int
) -> Iterator[pd.DataFrame]:
    """Looks at `width` locations, and at more for the places where those hold too few different texts."""
    for some in np.array_split(places, min(ceil(len(places) * width / _CELLS), len(places))):
        chords, sites = tree.query(points[some], k=width, distance_upper_bound=_APART - 1)
        # A location as far as the last may tie with one that was not seen.
        rows, columns = np.nonzero(chords < chords[:, -1:])
        seen = pd.DataFrame(
            {"place": some[rows], "chord": chords[rows, columns], "site": sites[rows, columns]}
        )
        seen = seen.assign(text=texts[seen["site"]]).sort_values(["place", "chord", "site"])
        best = seen.drop_duplicates(["place", "text"]).groupby("place").head(count)
        is_short = best["place"].value_counts().reindex(some, fill_value=0).to_numpy() < count
        again = some[is_short & np.isfinite(chords[:, -1])]
        yield best[~best["place"].isin(again)]
        if len(again):
            yield from _search(tree, texts, count, points, again, 4 * width)


def _points(rows: pd.DataFrame, pools: pd.Index) -> np.ndarray:
    on_sphere = unit_vectors(*(rows[name].to_numpy() for name in POSITION))
    return np.column_stack([on_sphere, _APART * pools.get_indexer(rows["pool"])])


def _one(key: str, count: int) -> Column:
    return F.pmod(F.hash(key), F.lit(count))


def _all(count: int) -> Column:
    return F.explode(F.sequence(F.lit(0), F.lit(count - 1)))
