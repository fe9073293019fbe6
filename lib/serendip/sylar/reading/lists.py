"""The lists of any base recommender."""

from pyspark.sql import functions as F

from serendip.errors import InputError
from serendip.sources.values import number
from serendip.sylar.reading import kinds
from serendip.sylar.reading.checking import Read
from serendip.sylar.reading.reader import Reader

LISTS = kinds.kind_of(
    "lists",
    "lists",
    "user_id track_id",
    {**kinds.USER, "track_id": f"{kinds.TRACK}id", "rank": "rank", "score": "score"},
    {
        **kinds.VAGUE_USER,
        "track_id": f"{kinds.TRACK}|item(id)?",
        "rank": "ranking|position|order",
        "score": "prediction|(predicted)?rating|relevance",
    },
)


def read_lists(reader: Reader, path: str) -> Read:
    """`user_id`, `track_id`, and `rank` if the input has one, or else `score`."""
    opened = reader.open(path, LISTS, reader.columns.lists)
    if {"rank", "score"} <= opened.absent:
        raise InputError(
            f"{path} has no column for rank or for score, so its lists have no order. "
            f"Set {LISTS.settings}.rank or {LISTS.settings}.score to its name."
        )
    order = "score" if "rank" in opened.absent else "rank"
    values = {"user_id": F.col("user_id"), "track_id": F.col("track_id"), order: number(F.col(order))}
    fault = F.when(values[order].isNull() | F.isnan(values[order]), f"{order} is not a number")
    return opened.checked(values, [fault], key=list(values))
