"""Synthetic geotagged documents about the world's real towns."""

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.spatial import KDTree

from serendip.config.content.locality import GeotagSettings
from serendip.sylar.geotagging.gazetteer import TOWN
from serendip.sylar.geotagging.loading import load_gazetteer
from serendip.sylar.geotagging.places import importance
from serendip.warehouse.content.locality import ENTITIES, TOPONYMS

TOWNS = 50_000
ENTITIES_A_TOWN = 10


def _largest(count: int) -> np.ndarray:
    gazetteer = load_gazetteer()
    towns = np.flatnonzero(gazetteer.kind == TOWN)
    return towns[np.argsort(-gazetteer.population[towns], kind="stable")[:count]]


def largest_towns(count: int) -> pa.Table:
    towns = load_gazetteer().places.take(_largest(count)).select(["name", "latitude", "longitude"])
    return towns.append_column("place_id", pa.array(map(str, range(count))))


def invented_geotags(count: int) -> tuple[pa.Table, pa.Table]:
    """A document is about one town. It names that, two of the 20 nearest, a town anywhere, its state in four
    cases of ten and its country in two, and three of the town's persons and two of its organisations.

    One mention in ten is in the title.
    """
    gazetteer, random, towns = load_gazetteer(), np.random.default_rng(0), _largest(TOWNS)
    weights = np.sqrt(gazetteer.population[towns])
    about, anywhere = random.choice(towns, (2, count), p=weights / weights.sum())
    _, nearest = KDTree(gazetteer.points[towns]).query(gazetteer.points[about], k=20)
    near = towns[np.take_along_axis(nearest, random.integers(20, size=(count, 2)), axis=1)]
    named = [about, anywhere, *near.T]
    for level, share in {1: 0.2, 2: 0.4}.items():
        areas = np.flatnonzero(gazetteer.kind == level)
        around = pd.Series(areas, gazetteer.areas[areas, level]).reindex(
            gazetteer.areas[about, level], fill_value=-1
        )
        named.append(np.where(random.random(count) < share, around, -1))
    rows = np.column_stack(named)
    documents, columns = np.nonzero(rows >= 0)
    places = gazetteer.places.take(rows[documents, columns]).to_pandas()
    toponyms = places.assign(
        doc_id=documents.astype(str),
        part=np.where(random.random(len(places)) < 0.1, "title", "text"),
        importance=np.vectorize(importance)(
            places.alternate_names, places.population, GeotagSettings().important_names
        ),
    )
    numbers = about[:, None] * ENTITIES_A_TOWN + random.integers(ENTITIES_A_TOWN, size=(count, 5))
    entities = pd.DataFrame(
        {
            "doc_id": np.arange(count).repeat(5).astype(str),
            "part": "text",
            "kind": (["person"] * 3 + ["organisation"] * 2) * count,
            "entity": np.char.add("Name ", numbers.ravel().astype(str)),
        }
    )
    spans = {"start": 0, "end": 0, "phrase": ""}
    return (
        pa.Table.from_pandas(toponyms.assign(**spans), TOPONYMS.arrow),
        pa.Table.from_pandas(entities.assign(**spans), ENTITIES.arrow),
    )
