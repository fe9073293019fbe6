"""How much users say that topics interest them."""

from pyspark.sql import functions as F

from serendip.config.content.ratings import ReceptivenessSettings
from serendip.sylar.reading import cells, kinds
from serendip.sylar.reading.checking import Read
from serendip.sylar.reading.reader import Reader

INTERESTS = kinds.kind_of(
    "interests",
    "interests",
    "user_id topic rating",
    {**kinds.USER, "topic": "topic(name)?", "rating": "rating"},
    {
        **kinds.VAGUE_USER,
        "topic": "interest|category|subject|genre|tag",
        "rating": "score|liked?|stars|level|preference",
    },
)


def read_interests(reader: Reader, path: str, settings: ReceptivenessSettings) -> Read:
    """`user_id`, `topic` in lower case, and `rating` from 0 to 1. A user rates a topic once."""
    values = {
        "user_id": F.col("user_id"),
        "topic": F.lower(F.regexp_replace("topic", r"(?U)\s+", " ")),
        "rating": cells.rating("rating", settings.scale),
    }
    faults = [
        F.when(F.isnull("topic"), "no topic"),
        F.when(cells.is_blank("rating"), "no rating"),
        cells.off_scale("rating", settings.scale, "receptiveness.scale"),
    ]
    opened = reader.open(path, INTERESTS, reader.columns.interests)
    if "scale" not in settings.model_fields_set:
        opened.refuse_likes(["rating"], "receptiveness.scale")
    return opened.checked(values, faults, ["user_id", "topic"])
