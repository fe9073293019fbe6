"""What users have heard, and how they rated it."""

from pyspark.sql import functions as F

from serendip.config.content.listening import HistorySettings
from serendip.errors import InputError
from serendip.sources.values import number
from serendip.sylar.reading import cells, kinds
from serendip.sylar.reading.checking import Read
from serendip.sylar.reading.reader import Reader

RATINGS = ("rating", "surprise", "novelty", "usefulness")

HISTORY = kinds.kind_of(
    "history",
    "history",
    "user_id",
    {
        **kinds.USER,
        "doc_id": f"{kinds.DOCUMENT}id",
        "track_id": f"{kinds.TRACK}id",
        "plays": "plays|playcounts?",
        "rating": "rating",
        "surprise": "surpris(e|ing)|unexpected(ness)?",
        "novelty": "novel(ty)?",
        "usefulness": "useful(ness)?",
        "mode": "mode",
        **kinds.POSITION,
        **kinds.TIME,
    },
    {
        **kinds.VAGUE_USER,
        "doc_id": kinds.DOCUMENT,
        "track_id": kinds.TRACK,
        "plays": "count|listens|weight",
        "rating": "liked?|satisfaction|stars",
        "mode": "approach|method",
    },
)


def read_history(reader: Reader, path: str, settings: HistorySettings) -> Read:
    """Rows of `history`. Hearing an item twice is two rows, so none is a duplicate."""
    opened = reader.open(path, HISTORY, reader.columns.history)
    if {"doc_id", "track_id"} <= opened.absent:
        raise InputError(
            f"{path} has no column for doc_id or for track_id. "
            f"Set {HISTORY.settings}.doc_id or {HISTORY.settings}.track_id to its name."
        )
    if "scale" not in settings.model_fields_set:
        opened.refuse_likes(RATINGS, "history.scale")
    plays = F.when(cells.is_blank("plays"), 1.0).otherwise(number(F.col("plays")))
    values = {
        **{name: F.col(name) for name in ("user_id", "doc_id", "track_id")},
        "plays": plays,
        **{name: cells.rating(name, settings.scale) for name in RATINGS},
        **cells.position(),
        **{name: F.col(name) for name in ("timestamp", "mode")},
    }
    faults = [
        F.when(F.coalesce("doc_id", "track_id").isNull(), "no doc_id or track_id"),
        F.when(F.col("plays").rlike(r"^[1-9]\d{0,2}[.,]\d{3}$"), "plays may have a thousands separator"),
        F.when(~((plays > 0) & (plays < 1e15)).eqNullSafe(True), "plays is not a number above 0"),
        *(cells.off_scale(name, settings.scale, "history.scale") for name in RATINGS),
    ]
    return opened.with_times().checked(values, faults, key=[], may_lack=("doc_id", "track_id"))
