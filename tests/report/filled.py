"""Warehouses filled by hand with made-up scores, without Spark."""

import json
import random
from itertools import combinations, product

import pyarrow as pa
from deltalake import CommitProperties, write_deltalake

from serendip.report.measures import ACCURACY, BEYOND_ACCURACY
from serendip.warehouse.opening import open_warehouse
from serendip.warehouse.state import Revision, Stamp
from serendip.warehouse.tables import TABLES

SCORES = {"popularity": 0.031, "discovery_v1": 0.024, "discovery_v2": 0.0235}
HOSTILE = '</script><img src=x onerror="document.title=1">\'"\\{{7*7}}${x}'
_SCALES = {"serendipity": 0.5, "hit_rate": 10, "div_cat": 400, "ild_geo": 300, "fidelity": 20, "gini": 20}


def fill(folder, tables, stamps=None):
    """A short row ends in nulls. `stamps` gives the settings and inputs of some tables."""
    warehouse = open_warehouse(folder)
    for name, rows in tables.items():
        schema = TABLES[name].arrow
        table = pa.Table.from_pylist([dict(zip(schema.names, row, strict=False)) for row in rows], schema)
        warehouse.append(name, table)
        if name in (stamps or {}):
            fields = {"run_id": "r", "revision": Revision(base=name), "settings": {}, "inputs": {}}
            metadata = {"userMetadata": Stamp(**fields | stamps[name]).model_dump_json()}
            commit = CommitProperties(custom_metadata=metadata)
            write_deltalake(warehouse.path(name), table, mode="overwrite", commit_properties=commit)
    return warehouse


def town(region="Alby", model="discovery_v2", name="Venue", category="Park", located=True):
    """Ann has been to p0 to p4 and her home, and is offered p5 to p9. Only she went to the den."""
    chance = random.Random(0)

    def place(poi, name, category):
        position = (chance.gauss(48, 0.02), chance.gauss(12, 0.03)) if located else (None, None)
        return (region, poi, name, category, *position)

    pois = [place(f"p{i}", f"{name} {i}", category) for i in range(300)]
    pois += [place("home", "Secret home", "Home (private)"), place("den", "Secret den", category)]
    visits = [*product(["bob", "cyd", "dee"], [*(f"p{i}" for i in range(10)), "home"])]
    visits += [("ann", poi) for poi in ("p0", "p1", "p2", "p3", "p4", "home", "den")]
    return {
        "pois": pois,
        "incidence": [(region, user, poi, 2) for user, poi in visits],
        "recommendations": [
            (region, model, "ann", rank, f"p{4 + rank}", 6.0, "model", 3, -0.7, 0.8 if category else None)
            for rank in range(1, 6)
        ],
    }


def evaluation(scores=SCORES, regions=("Alby",), p=0.001, served_share=1.0):
    """Each metric is a multiple of the model's score. Gaps under 0.002 fail their test; others have `p`."""

    def value(model, n, population, metric):
        if metric == "user_coverage":
            return 1.0 if model == "popularity" else served_share
        if (model, metric) == ("popularity", "serendipity"):
            return 0.0
        share = served_share if population == "served" and model != "popularity" else 1
        return scores[model] * _SCALES.get(metric, 1) * (n / 20) ** 0.5 / share

    def interval(model, population, metric):
        middle = value(model, 20, population, metric)
        return (model, 20, population, metric, 1000, middle, 0.9 * middle, 1.1 * middle)

    def comparison(a, b, population, metric):
        ours, theirs = value(a, 20, population, metric), value(b, 20, population, metric)
        gap, error = ours - theirs, 0.002 * _SCALES.get(metric, 1)
        adjusted = p if abs(gap) > error else 0.8
        return (
            a,
            b,
            20,
            population,
            metric,
            1000,
            ours,
            theirs,
            gap,
            gap - error,
            gap + error,
            1e-4,
            adjusted,
        )

    kinds = [*product(["all", "served"], ACCURACY), *product(["all"], BEYOND_ACCURACY)]
    tested = [kind for kind in kinds if kind[1] not in ("coverage", "gini", "user_coverage")]
    weights = {None: 1} | {region: 1 + i / 1000 for i, region in enumerate(regions)}
    return {
        "regions": [(region, 1000 + i, 302, 2, 15100, 7000, 3000) for i, region in enumerate(regions)],
        "metrics": [
            (region, model, n, *kind, weight * value(model, n, *kind))
            for (region, weight), model, n, kind in product(weights.items(), scores, (5, 10, 15, 20), kinds)
        ],
        "intervals": [interval(model, *kind) for model, kind in product(scores, tested)],
        "comparisons": [comparison(*pair, *kind) for pair, kind in product(combinations(scores, 2), tested)],
    }


def sweep(model="discovery_v2", setting="alpha", values=range(1, 13), regions=("Alby",), peers=SCORES):
    """The third value scores highest for all users, and the last for the served."""
    metrics = {"precision": 0.8, "recall": 1.3, "f_measure": 1, "serendipity": 0.5}
    rows = []
    for region, (step, value), (metric, scale) in product(
        [None, *regions], enumerate(values), metrics.items()
    ):
        everyone = 0.01 + step / 500 if metric == "serendipity" else 0.03 - abs(step - 2) / 500
        for population, score in (("all", everyone), ("served", 0.03 + step / 1000)):
            rows.append(
                (region, model, setting, json.dumps(value), 20, population, metric, scale * score, step == 2)
            )
    return rows + [
        (None, peer, "", "null", 20, "all", metric, scale * score, False)
        for (peer, score), (metric, scale) in product(peers.items(), metrics.items())
    ]
