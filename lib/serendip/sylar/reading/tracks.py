"""A table of tracks, with the paths of their files, their words or their ready features."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from serendip.errors import InputError
from serendip.sources.columns import Wanted
from serendip.sources.reader import reading
from serendip.sources.values import number
from serendip.sylar.reading import cells
from serendip.sylar.reading.checking import Opened, Read
from serendip.wording import counted, suggestion

_LARGEST = 1e100
_FEATURE = "feature_"
_SETTING = "content_columns.tracks.features"
_NOT_SOUND = re.compile(
    r"|(.*_)?(id|year|date|index|number|no|count|popularity|lat|latitude|lon|lng|longitude)"
    r"|unnamed_\d+|index_level_\d+|duration.*|length"
)


@dataclass(frozen=True)
class WantedWithFeatures(Wanted):
    """Gives a role to each of the chosen `features`, or else to every spare column that may hold one."""

    features: tuple[str, ...] | None = None

    def positions(self, path: str, names: Sequence[str]) -> dict[str, int]:
        found = super().positions(path, names)
        spare = [(_plain(name), index) for index, name in enumerate(names) if index not in found.values()]
        known = [name for name, _ in spare]
        likely = [name for name in known if not _NOT_SOUND.fullmatch(name)]
        taken = likely if self.features is None else [_plain(name) for name in self.features]
        for name in taken:
            if name not in known:
                raise InputError(
                    f"{path} has no column {name!r}, which {_SETTING} names. {suggestion(name, known)}"
                )
            if known.count(name) > 1:
                raise InputError(f"{path} has more than one column {name!r}. Rename all but one.")
        return found | {_FEATURE + name: index for name, index in spare if name in taken}


def tracks_in_table(opened: Opened, wanted: WantedWithFeatures, in_files: bool) -> Read:
    rows, chosen = opened.source.rows, wanted.features is not None
    roles = [column for column in rows.columns if column.startswith(_FEATURE)]
    with reading(opened.source.path):
        found = _feature_names(rows, roles, chosen) if roles else []
    names = found if chosen or "path" in opened.absent else []
    described = {
        "path": cells.resolved(F.col("path"), in_files),
        "title": F.col("title"),
        "artist": F.col("artist"),
        "tags": F.nullif(F.array_join(cells.items(F.col("tags")), ", "), F.lit("")),
        "description": cells.prose("description"),
    }
    features = F.lit(None).cast("map<string,double>")
    fault = F.when(F.coalesce(*described).isNull(), "no path, words or features")
    if names:
        opened = opened.with_rows(rows.withColumn("numbers", _numbers(roles)))
        features = F.map_from_arrays(F.lit(names), F.transform(F.lit(names), _number_of))
        lacking = F.filter(F.lit(names), lambda name: _number_of(name).isNull())
        has_only_words = (F.size(lacking) == len(names)) & fault.isNull()
        features = F.when(~has_only_words, features)
        fault = F.when(~has_only_words, F.concat(F.lit("no number for the feature "), F.get(lacking, 0)))
    values = {"track_id": F.col("track_id"), **described, "features": features}
    read = opened.checked(values, [fault], ["track_id"])
    return read._replace(notes=read.notes + ([_on_features(found, used=bool(names))] if found else []))


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def _numbers(roles: list[str]) -> Column:
    """Maps each possible feature to its finite value or null. A list `x` gives `x[1]`, `x[2]` and so on."""

    def entries(name: Column, text: Column) -> Column:
        listed = F.transform(
            cells.items(text), lambda item, i: _entry(F.format_string("%s[%d]", name, i + 1), item)
        )
        return F.when(text.startswith("["), listed).otherwise(F.array(_entry(name, text)))

    names = F.lit([role.removeprefix(_FEATURE) for role in roles])
    texts = F.map_from_entries(F.flatten(F.zip_with(names, F.array(*roles), entries)))
    numbers = F.transform_values(texts, lambda _, text: number(text))
    return F.transform_values(numbers, lambda _, value: F.when(F.abs(value) < _LARGEST, value))


def _entry(name: Column, text: Column) -> Column:
    return F.struct(name.alias("name"), text.alias("text"))


def _number_of(name: Column) -> Column:
    return F.try_element_at("numbers", name)


def _feature_names(rows: DataFrame, roles: list[str], chosen: bool) -> list[str]:
    """Those that most rows have a number for. A chosen one need only be in most rows."""
    entries = rows.select("reason", F.posexplode_outer(_numbers(roles))).dropna(subset="key")
    whole = F.col("reason").isNull()
    counts = entries.groupBy("key").agg(
        F.count_if(whole & (F.col("pos") == 0)).alias("rows"),
        F.count_if(whole & (F.col("value").isNotNull() | chosen)).alias("filled"),
    )
    found = counts.collect()
    total = sum(row.rows for row in found)
    return sorted(row.key for row in found if 2 * row.filled > total)


def _on_features(names: list[str], used: bool) -> str:
    shown = ", ".join(names[:12]) + " and more" * (len(names) > 12)
    if used:
        return f"Read {counted(len(names), 'ready feature')}: {shown}. {_SETTING} chooses them."
    return f"Features come from the audio files. To use columns such as {shown} instead, set {_SETTING}."
