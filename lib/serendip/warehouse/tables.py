"""Every table: its columns and what a row means."""

from typing import TYPE_CHECKING

from serendip.errors import WarehouseError
from serendip.warehouse.content import CONTENT_TABLES
from serendip.warehouse.table import REJECTS, Table
from serendip.wording import suggestion

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

FORMAT_VERSION = 1
USER_COLUMNS = {"user_id", "neighbour_id", "author_id", "friend_id"}

_DETAILS = {"timestamp", "utc_offset_minutes", "part", "name", "category", "latitude", "longitude", "reason"}

LISTS = (
    "region string, model string, user_id string, rank int, poi_id string, score double, source string, "
    "neighbour_visitors int, mean_npmi double, novelty double, reason string"
)

TABLES = {
    "checkins": Table(
        "region string, user_id string, poi_id string, timestamp timestamp, "
        "utc_offset_minutes int, part string",
        "One visit of a user to a POI.",
    ),
    "pois": Table(
        "region string, poi_id string, name string, category string, latitude double, longitude double",
        "One place that has check-ins.",
    ),
    "rejects": REJECTS,
    "incidence": Table(
        "region string, user_id string, poi_id string, checkins bigint",
        "How often a user checked in at a POI.",
    ),
    "covisits": Table(
        "region string, poi_a string, poi_b string, covisitors bigint, npmi double",
        "Two POIs and the users who visited both. A missing pair has too few co-visitors to publish, "
        "or a guarded POI; that does not mean NPMI = -1.",
    ),
    "neighbourhoods": Table(
        "region string, user_id string, neighbour_id string, shared_pois bigint",
        "Two users who share at least alpha POIs, in both directions.",
    ),
    "category_similarity": Table(
        "category_a string, category_b string, similarity double",
        "How alike two categories are, from 0 to 1.",
    ),
    "recommendations": Table(LISTS, "One listed place, learned from all check-ins."),
    "rankers": Table("model string, ranker string", "What a model learned from all check-ins, as JSON."),
    "evaluation_rankers": Table(
        "model string, ranker string", "What a model learned from the training part."
    ),
    "split": Table(
        "region string, user_id string, poi_id string, train_checkins bigint, test_checkins bigint",
        "How the check-ins of a user at a POI divide between training and test.",
    ),
    "evaluation_lists": Table(LISTS, "One listed place, learned from the training part."),
    "tallies": Table(
        "region string, model string, n int, population string, metric string, total double, count bigint",
        "A metric is total / count. For exposure, count POIs were listed total times each.",
    ),
    "metrics": Table(
        "region string, model string, n int, population string, metric string, value double",
        "One metric of the top n of a model. A null region stands for all regions together.",
    ),
    "regions": Table(
        "region string, users bigint, pois bigint, categories bigint, pairs bigint, train_checkins bigint, "
        "test_checkins bigint",
        "The size of one evaluated region.",
    ),
    "user_metrics": Table(
        "region string, model string, user_id string, n int, truth int, listed int, precision double, "
        "recall double, ndcg double, map double, mrr double, hit_rate double, serendipity double, "
        "ild_geo double, div_cat double, fidelity double",
        "The metrics of one list at the largest cutoff. Accuracy is null without ground truth.",
    ),
    "intervals": Table(
        "model string, n int, population string, metric string, users bigint, value double, low double, "
        "high double",
        "One metric over all regions, with its 95% bootstrap interval.",
    ),
    "comparisons": Table(
        "model_a string, model_b string, n int, population string, metric string, users bigint, "
        "value_a double, value_b double, difference double, low double, high double, p_value double, "
        "p_adjusted double",
        "A paired test of two models on the same users. p_adjusted is corrected by the method of Holm.",
    ),
    "tuning": Table(
        "region string, model string, setting string, value string, n int, population string, "
        "metric string, score double, chosen boolean",
        "One metric on the validation part, with one setting at one value, which is JSON. A null region "
        "stands for all regions together.",
    ),
    "runs": Table(
        "run_id string, stage string, finished_at timestamp, seconds double, settings string, "
        "fingerprint string, row_counts map<string,bigint>, versions_read map<string,bigint>, "
        "versions_written map<string,bigint>",
        "One finished stage.",
    ),
    "forgotten": Table(
        "forgotten_at timestamp, user_hash string, key string, key_check string",
        "The keyed hash of one user who asked to be forgotten.",
    ),
    **CONTENT_TABLES,
}


def as_declared(frame: "DataFrame", table: str) -> "DataFrame":
    """The table's columns with their declared types. A detail that `frame` lacks is null."""
    kinds = dict(column.split() for column in TABLES[table].schema.split(", "))
    lacking = _DETAILS.difference(frame.columns)
    values = {name: "NULL" if name in lacking else f"`{name}`" for name in kinds}
    return frame.selectExpr(*(f"CAST({values[name]} AS {kind}) AS `{name}`" for name, kind in kinds.items()))


def known_table(name: str) -> str:
    if name not in TABLES:
        raise WarehouseError(f"There is no table '{name}'. {suggestion(name, TABLES)}")
    return name
