"""Reads each of SyLAR's inputs from files, a Delta table or a catalog table."""

from dataclasses import dataclass, field

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from serendip.config.content.inputs import ContentColumns
from serendip.config.input import InputSettings
from serendip.config.section import Section
from serendip.errors import InputError
from serendip.sources.columns import Wanted
from serendip.sources.kinds import Kind
from serendip.sources.locations import Files, StoredTable, locate
from serendip.sources.reader import read_source
from serendip.sources.rows import cleaned
from serendip.sylar.reading import cells, kinds
from serendip.sylar.reading.checking import Opened, Read
from serendip.sylar.reading.folders import is_audio, tracks_in_folder
from serendip.sylar.reading.tracks import WantedWithFeatures, tracks_in_table
from serendip.warehouse.pieces import Keep
from serendip.wording import counted

# A file up to this size is searched throughout for line breaks within values; a larger one, at its start.
_SEARCHED_BYTES = 64 * 2**20
_VERBATIM = {"path", "route", "latitude", "longitude", "suits", "timestamp", "plays", "rank", "score"}


@dataclass(frozen=True)
class Reader:
    """Each method gives rows as `tables` describes them, or raises `InputError`.

    `keep` stores a frame and returns it re-read, so that an input is parsed once.
    """

    spark: SparkSession
    settings: InputSettings = field(default_factory=InputSettings)
    columns: ContentColumns = field(default_factory=ContentColumns)
    keep: Keep = lambda frame: frame

    def documents(self, path: str) -> Read:
        opened = self.open(path, kinds.DOCUMENTS, self.columns.documents, prose=True)
        title, text, position = cells.prose("title"), cells.prose("text"), cells.position()
        values = {
            "doc_id": F.col("doc_id"),
            "title": F.coalesce(title, F.lit("")),
            "text": F.coalesce(text, F.lit("")),
            "source": F.col("publisher"),
            **position,
            "misplaced": F.coalesce("latitude", "longitude").isNotNull() & position["latitude"].isNull(),
        }
        faults = [
            F.when(title.isNull() & text.isNull(), "no text"),
            F.when(
                cells.backslashed("title") | cells.backslashed("text"), 'a quote is written \\" and not ""'
            ),
        ]
        read = opened.checked(values, faults, ["doc_id"])
        if "latitude" not in opened.absent and (count := read.rows.where("misplaced").count()):
            read.notes.append(f"Left out the unusable coordinates of {counted(count, 'document')}.")
        return read._replace(rows=read.rows.drop("misplaced"))

    def places(self, path: str) -> Read:
        position = cells.position()
        values = {"place_id": F.col("place_id"), "name": F.coalesce("name", "place_id"), **position}
        faults = [F.when(position["latitude"].isNull(), "no usable coordinates")]
        opened = self.open(path, kinds.PLACES, self.columns.places)
        return opened.checked(values, faults, ["place_id"])

    def sites(self, path: str) -> Read:
        values = {"organisation": F.col("organisation"), **cells.position()}
        faults = [
            F.when(values["organisation"].isNull(), "no organisation"),
            F.when(values["latitude"].isNull(), "no usable coordinates"),
        ]
        opened = self.open(path, kinds.SITES, self.columns.sites)
        return opened.checked(values, faults, list(values))

    def labels(self, path: str) -> Read:
        """Whether documents suit places. A pair has one answer."""
        wanted = _wanted(kinds.LABELS, self.columns.labels)
        return self._judgements(path, wanted, "place_id", key=["doc_id", "place_id"])

    def pairs(self, path: str) -> Read:
        """Whether tracks suit documents. Several listeners may judge one pair, so every row counts."""
        return self._judgements(path, _wanted(kinds.PAIRS, self.columns.pairs), "track_id", key=[])

    def tracks(self, path: str) -> Read:
        """Audio files, or a table. Rows have one more column: the ready `features`, a map or null."""
        found = locate(self.spark, path)
        if isinstance(found, Files) and any(map(is_audio, found.files)):
            return tracks_in_folder(self.spark, path, found)
        chosen = self.columns.tracks.model_dump(exclude={"features"}, exclude_none=True)
        wanted = WantedWithFeatures(kinds.TRACKS, chosen, features=self.columns.tracks.features)
        return tracks_in_table(self._open(path, wanted, found), wanted, in_files=isinstance(found, Files))

    def open(self, path: str, kind: Kind, columns: Section, *, prose: bool = False) -> Opened:
        """Any kind of input, to be checked. With `prose`, a value may have line breaks."""
        return self._open(path, _wanted(kind, columns), locate(self.spark, path) if prose else None)

    def _judgements(self, path: str, wanted: Wanted, subject: str, key: list[str]) -> Read:
        values = {"doc_id": F.col("doc_id"), subject: F.col(subject), "suits": cells.yes_or_no("suits")}
        faults = [F.when(values["suits"].isNull(), "suits is none of true, false, yes, no, 1 and 0")]
        return self._open(path, wanted).checked(values, faults, key)

    def _open(self, path: str, wanted: Wanted, with_prose: Files | StoredTable | None = None) -> Opened:
        settings = self.settings
        if isinstance(with_prose, Files) and all(file.size <= _SEARCHED_BYTES for file in with_prose.files):
            settings = settings.model_copy(update={"multiline": True})
        source = read_source(self.spark, path, wanted, settings)
        absent = set(wanted.kind.names) - set(source.rows.columns)
        if len(lacking := absent & {"latitude", "longitude"}) == 1:
            role = lacking.pop()
            raise InputError(
                f"{path} has one coordinate but no column for {role}. "
                f"Set {wanted.kind.settings}.{role} to its name."
            )
        worded = set(wanted.kind.names) - absent - _VERBATIM
        values = {role: cells.composed(role) for role in sorted(worded)}
        values |= {role: F.lit(None).cast("string") for role in sorted(absent)}
        rows = cleaned(source.rows).withColumns(values)
        return Opened(source._replace(rows=rows), absent, wanted, settings, self.keep)


def _wanted(kind: Kind, columns: Section) -> Wanted:
    return Wanted(kind, columns.model_dump(exclude_none=True))
