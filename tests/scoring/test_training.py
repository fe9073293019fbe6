from datetime import UTC, datetime

import numpy as np

from cities import rows_of, table_of
from serendip import Settings
from serendip.graph.similarity import CategorySimilarity
from serendip.scoring.tastes import tastes_elsewhere
from serendip.scoring.training import training_region
from serendip.warehouse.dictionaries import with_dictionaries


def at(hour):
    return datetime(1970, 1, 1, hour, tzinfo=UTC)


def test_a_model_sees_the_training_checkins_alone_in_order_and_in_local_time():
    rows = {
        "incidence": [
            ("r", "ann", "bar", 2),
            ("r", "ann", "zoo", 0),
            ("r", "bob", "bar", 1),
            ("r", "cy", "zoo", 0),
        ],
        "pois": [("r", "bar", None, "Bar", 40.7, -74.0)],
        "checkins": [
            *(("r", "ann", "bar", at(hour), 60) for hour in (9, 1, 2)),
            ("r", "ann", "zoo", at(8), 60),
            ("r", "bob", "bar", at(7), None),
            ("r", "cy", "zoo", at(3), None),
        ],
    }
    tables = {
        name: with_dictionaries(table_of(name, some).drop_columns("region")) for name, some in rows.items()
    }
    tables["counts"] = tables.pop("incidence")
    region = training_region(tables, CategorySimilarity({}, np.empty((0, 0))), Settings()).region
    assert region.matrix.toarray().tolist() == [[2], [1]]
    assert region.history.users.tolist() == [0, 0, 1]
    assert (region.history.times // 3600).tolist() == [1, 2, 7]
    assert (region.history.local_times // 3600).tolist() == [2, 3, 2]


def test_tastes_come_from_other_regions_and_only_for_newcomers(spark):
    at_home = [("home", "ann", f"p{poi}", 1) for poi in range(30)]
    counts = [*at_home, ("away", "ann", "p0", 1), ("away", "bob", "p0", 1), ("home", "bob", "p0", 0)]
    pois = [
        ("away", "p0", None, "Zoo"),
        *(("home", f"p{poi}", None, ["Bar", "Park", None][poi % 3]) for poi in range(30)),
    ]
    tables = (
        spark.createDataFrame(table) for table in (table_of("incidence", counts), table_of("pois", pois))
    )
    tastes = tastes_elsewhere(*tables, ["home", "away"])
    assert sorted(rows_of(tastes)) == [("away", "ann", "Bar", 10), ("away", "ann", "Park", 10)]
