"""From tracks and perhaps a history to anomalies, and to surprises by the four approaches of 5.2.2."""

from functools import reduce
from typing import NamedTuple

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from serendip.config.content.anomaly import AnomalySettings
from serendip.sylar.anomaly import contexts
from serendip.sylar.anomaly.blocks import catalogue_findings, collection_findings
from serendip.sylar.anomaly.finding import OUT_OF_PLACE, RARITY
from serendip.sylar.anomaly.stock import Stock
from serendip.sylar.extra import require
from serendip.sylar.synthesis.frames import drawn, feature_names, vectors_of
from serendip.warehouse.content.anomaly import ANOMALIES, TRACK_SURPRISES
from serendip.warehouse.content.listening import HISTORY
from serendip.warehouse.pieces import Keep
from serendip.warehouse.table import Table
from serendip.wording import counted

_NEEDS = {"kmeans": "tags", "gmm": "features"}
_LISTENS = HISTORY.only("user_id", "track_id", "plays", "rating", "latitude", "longitude", "mode")
_DESCRIBED = Table("track_id string, title string, artist string, tags string", "")


class Surprises(NamedTuple):
    """Each frame has the rows of the table of its name."""

    anomalies: DataFrame
    track_surprises: DataFrame
    notes: list[str]


def find_surprises(
    tracks: DataFrame, features: DataFrame, history: DataFrame | None, settings: AnomalySettings, keep: Keep
) -> Surprises:
    """`history` needs only `user_id` and `track_id`. `keep` stores a frame and returns it re-read."""
    require("sklearn", "scikit-learn")
    catalogue = keep(_catalogue(tracks, features))
    stock, notes = _stock(catalogue, settings)
    anomalies = keep(catalogue_findings(catalogue, stock, settings))
    surprises = [_strangest(anomalies, RARITY, F.lit("in the whole catalogue"), settings.top_n)]
    if history is not None:
        listens = _filled(history, _LISTENS).dropna(subset=["user_id", "track_id"]).fillna({"plays": 1})
        members = keep(_collections(listens, settings))
        found = keep(collection_findings(members, catalogue, stock, settings, personal=True))
        personal = found.where(F.col("approach").isNotNull()).withColumnRenamed("owner", "user_id")
        anomalies = anomalies.union(found.where(F.col("rule").isNotNull()))
        surprises += [personal, *_out_of_place(listens, catalogue, stock, settings, keep)]
        notes += _on_unserved(members, personal, settings)
    return Surprises(
        anomalies.withColumnRenamed("owner", "user_id").select(ANOMALIES.columns),
        reduce(
            lambda first, second: first.union(second), (_filled(rows, TRACK_SURPRISES) for rows in surprises)
        ),
        notes,
    )


def _filled(rows: DataFrame, table: Table) -> DataFrame:
    """The columns of `table`, null where `rows` lack them."""
    given, kinds = rows.columns, (column.split() for column in table.schema.split(", "))
    return rows.select([(F.col(n) if n in given else F.lit(None)).cast(kind).alias(n) for n, kind in kinds])


def _catalogue(tracks: DataFrame, features: DataFrame) -> DataFrame:
    """The tracks that have `tags` or a `vector`, each with a `name` for reasons."""
    name = F.coalesce(F.concat("title", F.lit(" by "), "artist"), "title", "track_id")
    return (
        _filled(tracks, _DESCRIBED)
        .join(vectors_of(features), "track_id", "left")
        .where(F.col("tags").isNotNull() | F.col("vector").isNotNull())
        .select("track_id", name.alias("name"), "tags", "names", "vector")
    )


def _stock(catalogue: DataFrame, settings: AnomalySettings) -> tuple[Stock, list[str]]:
    sample = catalogue.drop("name", "names").orderBy(drawn(settings.seed, "track_id"))
    tracks = sample.limit(settings.candidates).toArrow()
    has_features = tracks["vector"].null_count < len(tracks)
    features = feature_names(catalogue.dropna(subset="names")) if has_features else []
    stock = Stock.of(tracks, features, settings)
    idle = [method for method in _NEEDS if method not in {sense.method for sense in stock.senses}]
    chosen = [method for method in idle if settings.method in (method, "combined")]
    notes = [
        f"The tracks have no {_NEEDS[method]}, so the method {method} finds nothing." for method in chosen
    ]
    if len(tracks) == settings.candidates < (total := catalogue.count()):
        notes.append(
            f"Personal surprises come from a sample of {len(tracks):,} of {counted(total, 'track')}. "
            "anomaly.candidates sets its size."
        )
    return stock, notes


def _collections(listens: DataFrame, settings: AnomalySettings) -> DataFrame:
    """A track that its listener rated low is no part of their taste, so it has no weight."""
    liked = F.coalesce(F.round(F.avg("rating"), 9), F.lit(1)) >= settings.min_rating
    owned = listens.groupBy(F.col("user_id").alias("owner"), "track_id")
    return owned.agg(F.when(liked, F.round(F.sum("plays"), 6)).alias("weight"))


def _strangest(anomalies: DataFrame, approach: str, where: Column, count: int) -> DataFrame:
    """Each owner's first anomalies as surprises. The methods take turns, since their scores are unalike."""
    by_method = Window.partitionBy("owner", "method").orderBy(F.desc("score"), "track_id")
    order = ("turn", F.desc("method"))
    return (
        anomalies.withColumn("turn", F.row_number().over(by_method))
        .where(F.col("turn") <= count)
        .withColumn("mention", F.row_number().over(Window.partitionBy("owner", "track_id").orderBy(*order)))
        .where(F.col("mention") == 1)
        .withColumn("rank", F.row_number().over(Window.partitionBy("owner").orderBy(*order)))
        .where(F.col("rank") <= count)
        .withColumn("approach", F.lit(approach))
        .withColumn("reason", F.concat(F.lit("stands out "), where, F.lit(": "), "reason"))
    )


def _out_of_place(
    listens: DataFrame, catalogue: DataFrame, stock: Stock, settings: AnomalySettings, keep: Keep
) -> list[DataFrame]:
    """Each context's surprises for anyone, and for each user the unheard ones of their main context."""
    heard = contexts.in_contexts(listens, settings.place_km)
    shared = keep(contexts.shared_tracks(heard, settings))
    if shared.isEmpty():
        return []
    members = shared.select(F.col("context").alias("owner"), "track_id", F.col("listeners").alias("weight"))
    anomalies = collection_findings(members, catalogue, stock, settings, personal=False)
    where = F.concat(F.lit("among what is heard "), "owner")
    strangest = _strangest(anomalies, OUT_OF_PLACE, where, settings.top_n).withColumnRenamed(
        "owner", "context"
    )
    general = keep(strangest.join(shared.select(*contexts.CONTEXT, "track_id"), ["context", "track_id"]))
    unheard = contexts.main_contexts(heard, general).join(general, "context")
    unheard = unheard.join(listens, ["user_id", "track_id"], "anti")
    return [
        general,
        unheard.withColumn("rank", F.row_number().over(Window.partitionBy("user_id").orderBy("rank"))),
    ]


def _on_unserved(members: DataFrame, personal: DataFrame, settings: AnomalySettings) -> list[str]:
    users = members.select(F.col("owner").alias("user_id")).distinct()
    if not (unserved := users.join(personal, "user_id", "anti").count()):
        return []
    return [
        f"Nothing follows from the taste of {counted(unserved, 'user')}. That takes {settings.min_tracks} "
        "heard tracks with tags or with features (anomaly.min_tracks), and unheard ones that differ."
    ]
