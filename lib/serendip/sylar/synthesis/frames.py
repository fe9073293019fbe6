"""Documents and tracks in the forms that synthesis works on, and bounded samples of them."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from serendip.errors import InputError

# A text shows its topics well before this, and a sample of texts stays small.
MAX_CHARACTERS = 20_000


def texts_of(documents: DataFrame) -> DataFrame:
    """`id` and `text`."""
    text = F.substring(F.concat_ws("\n", "title", "text"), 1, MAX_CHARACTERS)
    return documents.select(F.col("doc_id").alias("id"), text.alias("text"))


def words_of(tracks: DataFrame) -> DataFrame:
    """`track_id` and `words`: all that is said of a track, less its web addresses."""
    said = F.regexp_replace(F.concat_ws("\n", "tags", "title", "artist", "description"), r"https?://\S+", "")
    return tracks.select("track_id", F.substring(said, 1, MAX_CHARACTERS // 10).alias("words"))


def vectors_of(features: DataFrame) -> DataFrame:
    """`track_id`, its features' `names` in order, and their values as a `vector`."""
    entries = F.sort_array(F.collect_list(F.struct("feature", "value")))
    tracks = features.where(F.abs("value") < float("inf")).groupBy("track_id").agg(entries.alias("entries"))
    return tracks.select(
        "track_id", F.col("entries.feature").alias("names"), F.col("entries.value").alias("vector")
    )


def feature_names(vectors: DataFrame) -> list[str]:
    """Raises `InputError` unless there are tracks, and all have the same features."""
    kinds = vectors.groupBy("names").agg(F.min("track_id").alias("example")).orderBy("example").take(2)
    if not kinds:
        raise InputError(
            "No track has features, which a model needs. Give tracks with audio files or ready features."
        )
    if len(kinds) > 1:
        raise InputError(
            f"The tracks {kinds[0].example!r} and {kinds[1].example!r} do not have the same features. "
            "Give all tracks the same ones."
        )
    return kinds[0].names


def drawn(seed: int, *keys: str) -> list[Column]:
    """An order that is as good as random, and depends only on the seed and the keys."""
    return [F.xxhash64(F.lit(seed), *keys), *map(F.col, keys)]
