"""A track for each story of a playlist: one that fits first of all, and then one not yet played."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from serendip.sylar.synthesis.areas import with_nearest_area

_TRACK = "struct<track_id:string,music:string,is_surprising_track:boolean>"


def options_for(
    entries: DataFrame, document_music: DataFrame, area_music: DataFrame, areas: DataFrame
) -> DataFrame:
    """For each user_id and rank, tracks with a `tier`: the story's matches, its area's, and neutral ones."""
    verdict, key = F.col("verdict"), ["user_id", "rank", "doc_id"]
    choice = ["track_id", F.col("rank").alias("place"), "verdict", "reason"]
    own = entries.select(key).join(document_music.select("doc_id", *choice), "doc_id")
    unmatched = entries.join(document_music.where(verdict == "matched").select("doc_id"), "doc_id", "anti")
    of_the_area = (
        with_nearest_area(unmatched.select(*key, "latitude", "longitude"), areas.toArrow())
        .join(area_music.where(verdict == "matched").select("area_id", *choice), "area_id")
        .join(own.where(verdict == "unsuitable").select(*key, "track_id"), [*key, "track_id"], "anti")
    )

    def tier(number: int, rows: DataFrame, label: str) -> DataFrame:
        music = F.concat(F.lit(label), "reason").alias("music")
        return rows.select("user_id", "rank", "track_id", "place", F.lit(number).alias("tier"), music)

    return (
        tier(0, own.where(verdict == "matched"), "Music: ")
        .union(tier(1, of_the_area, "Music for the area: "))
        .union(tier(2, own.where(verdict == "neutral"), "Music: "))
    )


def for_listeners(options: DataFrame, history: DataFrame, surprises: DataFrame) -> DataFrame:
    """The options that their listener does not dislike. An unheard one may be a `surprise`, in words."""
    pair = ["user_id", "track_id"]
    heard = history.groupBy(*pair).agg(
        F.round(F.avg("rating"), 9).alias("rating"), F.count("*").alias("plays")
    )
    own = surprises.groupBy(*pair).agg(F.min("reason").alias("own"))
    rare = (
        surprises.where(F.col("approach") == "rarity").groupBy("track_id").agg(F.min("reason").alias("rare"))
    )
    return (
        options.join(rare, "track_id", "left")
        .join(own, pair, "left")
        .join(heard, pair, "left")
        .where(F.isnull("rating") | (F.col("rating") >= 0.5))
        .select(*options.columns, F.when(F.isnull("plays"), F.coalesce("own", "rare")).alias("surprise"))
    )


def with_music(entries: DataFrame, options: DataFrame) -> DataFrame:
    """Adds `track_id`, `music` and `is_surprising_track`, which holds for up to `surprises` tracks."""
    slot = ["user_id", "rank"]
    best = (
        options.repartition("user_id")
        .withColumn("best", F.min("tier").over(Window.partitionBy(*slot)))
        .where((F.col("tier") == 0) | (F.col("best") > 0))
        .groupBy(*slot)
        .agg(F.collect_list(F.struct("tier", "place", "track_id", "music", "surprise")).alias("options"))
    )
    in_order = F.sort_array(F.collect_list(F.struct("rank", "options")))["options"]
    tracks = (
        entries.select(*slot, "surprises")
        .join(best, slot, "left")
        .groupBy("user_id", "surprises")
        .agg(in_order.alias("slots"))
        .select("user_id", F.posexplode(F.aggregate("slots", F.array().cast(f"array<{_TRACK}>"), _and_next)))
        .select("user_id", (F.col("pos") + 1).alias("rank"), "col.*")
    )
    return entries.join(tracks, slot)


def _and_next(played: Column, options: Column) -> Column:
    """The option that has waited longest, then a surprise while there is room for one, then the best fit."""
    has_room = F.size(F.filter(played, lambda track: track["is_surprising_track"])) < F.col("surprises")

    def ranked(option: Column) -> Column:
        turns = F.transform(played, lambda track, turn: F.when(track["track_id"] == option["track_id"], turn))
        last = F.coalesce(F.array_max(turns), F.lit(-1))
        surprises = option["surprise"].isNotNull() & has_room & (last < 0)
        music = F.concat_ws(". It may surprise: ", option["music"], F.when(surprises, option["surprise"]))
        track = F.struct(option["track_id"], music, surprises).cast(_TRACK)
        return F.struct(last, ~surprises, option["tier"], option["place"], track.alias("track"))

    return F.concat(played, F.array(F.array_min(F.transform(options, ranked))["track"]))
