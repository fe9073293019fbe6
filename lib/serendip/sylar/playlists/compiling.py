"""Puts SyLAR's parts together into playlists."""

from collections.abc import Mapping

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from serendip.config import Settings
from serendip.sylar.geotagging.tagging import Geotags
from serendip.sylar.playlists.anchors import anchors_of
from serendip.sylar.playlists.candidates import BREADTH, candidates_for
from serendip.sylar.playlists.music import for_listeners, options_for, with_music
from serendip.sylar.playlists.picking import picked, shortlist
from serendip.sylar.playlists.reasons import reason
from serendip.sylar.playlists.stories import scenes_of, stories_of
from serendip.sylar.ratings.predicting import predict
from serendip.warehouse.content.listening import PLAYLISTS
from serendip.warehouse.pieces import Keep
from serendip.warehouse.tables import TABLES

_PERSONAL = ("profiles", "history", "receptiveness", "track_surprises")


def playlists(stops: DataFrame, tables: Mapping[str, DataFrame], settings: Settings, keep: Keep) -> DataFrame:
    """Rows of `playlists`. `tables` are those that the stage reads, and any of those that it uses."""
    empty = {name: stops.sparkSession.createDataFrame([], TABLES[name].schema).limit(0) for name in _PERSONAL}
    has_history, tables = "history" in tables, empty | dict(tables)
    documents, history, wanted = tables["documents"], tables["history"], settings.playlists
    stories = keep(stories_of(documents, tables["document_identities"], tables["identities"]))
    scenes = scenes_of(documents, Geotags(tables["toponyms"], tables["entities"]), settings.suitability)
    heard = history.join(stories, "doc_id").select("user_id", "story").distinct()
    anchors = anchors_of(stops, tables["profiles"], wanted.local_km)
    listed = shortlist(
        candidates_for(anchors, stories, scenes, heard, settings, keep), BREADTH * wanted.length
    )

    listed = _with_tastes(keep(listed), tables, settings, keep) if has_history else _without_tastes(listed)
    surprises = F.round(F.coalesce("receptiveness", F.lit(0.5)) * wanted.surprise_share * wanted.length)
    listed = listed.join(tables["receptiveness"].select("user_id", "receptiveness"), "user_id", "left")
    entries = keep(picked(listed.withColumn("surprises", surprises), settings))

    options = keep(options_for(entries, tables["document_music"], tables["area_music"], tables["areas"]))
    is_typical = F.col("is_typical")
    kind = F.when(F.col("is_surprise"), "surprise").when(is_typical, "typical").when(~is_typical, "unusual")
    return (
        with_music(entries, for_listeners(options, history, tables["track_surprises"]))
        .join(stories.drop("story"), "doc_id")
        .withColumns(
            {"kind": kind.otherwise("nearby"), "reason": reason(), "distance_km": F.round("distance_km", 1)}
        )
        .fillna(False, "is_surprising_track")
        .select(PLAYLISTS.columns)
    )


def _with_tastes(
    listed: DataFrame, tables: Mapping[str, DataFrame], settings: Settings, keep: Keep
) -> DataFrame:
    tastes = predict(
        listed,
        tables["history"],
        tables["document_terms"],
        tables["identities"],
        tables["document_identities"],
        settings.ratings,
        keep,
    )
    key = ["user_id", "doc_id"]
    return listed.join(tastes.select(*key, "predicted", "is_serendipitous", "likeness"), key, "left")


def _without_tastes(listed: DataFrame) -> DataFrame:
    unknown = F.lit(None).cast("double")
    return listed.withColumns({"predicted": unknown, "likeness": unknown, "is_serendipitous": F.lit(False)})
