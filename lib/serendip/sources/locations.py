"""What a path stands for: some files, a Delta table or a catalog table."""

import glob
import hashlib
import re
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from serendip.config import Inputs
from serendip.config.input import URI
from serendip.errors import InputError
from serendip.warehouse.base import quoted
from serendip.warehouse.uri import without_globs

_TABLE_NAME = re.compile(r"(\w+|`[^`]+`)(\.(\w+|`[^`]+`)){0,2}")
_HIDDEN = ("_", ".")


class File(NamedTuple):
    path: str
    size: int
    modified: int

    @property
    def local(self) -> bool:
        return not URI.match(self.path)

    @property
    def address(self) -> str:
        """The path for Spark's file readers, which take every path as a pattern."""
        return without_globs(_uri(self.path))


class Files(NamedTuple):
    """A file, a folder or a glob. `root` is the folder, whose subfolders may be named `column=value`."""

    files: list[File]
    root: str | None = None

    def identity(self, spark: SparkSession) -> object:
        return self.files


class StoredTable(NamedTuple):
    """A catalog table, or the Delta table in a folder."""

    name: str
    in_catalog: bool = False

    def read(self, spark: SparkSession) -> DataFrame:
        return spark.read.table(self.name) if self.in_catalog else spark.read.format("delta").load(self.name)

    def identity(self, spark: SparkSession) -> object:
        name = self.name if self.in_catalog else f"delta.{quoted(self.name)}"
        try:
            version = spark.sql(f"DESCRIBE HISTORY {name} LIMIT 1").collect()[0]["version"]
            return spark.sql(f"DESCRIBE DETAIL {name}").collect()[0]["id"], version
        except AnalysisException:
            # A view or a table in another format has no version, so it may have changed at any time.
            return uuid4()


def locate(spark: SparkSession, path: str) -> Files | StoredTable:
    """What is at `path`. Raises `InputError` where there is nothing."""
    if found := _remote(spark, path) if URI.match(path) else _local(path):
        return found
    if _TABLE_NAME.fullmatch(path) and spark.catalog.tableExists(path):
        return StoredTable(path, in_catalog=True)
    raise InputError(f"{path} does not exist: there is no such file, folder or table. Check the path.")


def fingerprint(spark: SparkSession, inputs: Inputs) -> str:
    """A hash that changes when an input does. It reads no contents."""
    identities = {name: locate(spark, path).identity(spark) for name, path in inputs.given().items()}
    return hashlib.sha256(ascii(identities).encode()).hexdigest()[:32]


def _uri(path: str) -> str:
    # Databricks resolves a Volume only without a scheme; elsewhere a bare path may mean HDFS.
    return path if URI.match(path) or path.startswith("/Volumes/") else f"file:{path}"


def _local(path: str) -> Files | StoredTable | None:
    place = Path(path).expanduser().absolute()
    if (place / "_delta_log").is_dir():
        return StoredTable(_uri(str(place.resolve())))
    if place.is_file() and place.name.startswith(_HIDDEN):
        raise InputError(f"{path} cannot be read: Spark skips names that start with _ or a dot. Rename it.")
    matches = [place] if place.exists() else map(Path, glob.glob(str(place), recursive=True))  # noqa: PTH207
    found = sorted({file for match in matches for file in _visible_files(match)})
    if not found and place.exists():
        raise InputError(f"{path} holds no files. Check the path.")
    files = [File(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in found]
    return Files(files, _uri(str(place)) if place.is_dir() else None) if files else None


def _visible_files(place: Path) -> list[Path]:
    if not place.is_dir():
        return [place] if place.is_file() and not place.name.startswith(_HIDDEN) else []
    children = [child for child in place.iterdir() if not child.name.startswith(_HIDDEN)]
    return [file for child in children for file in _visible_files(child)]


def _remote(spark: SparkSession, uri: str) -> Files | StoredTable | None:
    if _is_delta(spark, uri):
        return StoredTable(uri)
    try:
        listing = spark.read.format("binaryFile").load(uri, recursiveFileLookup=True)
        # Spark lists a path with its spaces and accents escaped, but reads it only without.
        path = F.url_decode(F.replace("path", F.lit("+"), F.lit("%2B")))
        rows = listing.select(path, "length", F.unix_micros("modificationTime")).collect()
    except Exception as error:  # Each store's connector has errors of its own.
        if "PATH_NOT_FOUND" in str(error):
            return None
        raise InputError(
            f"{uri} cannot be listed: {first_cause(error)}. Check the address and Spark's access to it."
        ) from error
    if not rows:
        raise InputError(f"{uri} is empty. Check the path.")
    files = sorted(File(*row) for row in rows)
    is_folder = not re.search(r"[*?\[{]", uri) and not files[0].path.endswith(uri.rpartition("/")[2] or "/")
    return Files(files, uri if is_folder else None)


def _is_delta(spark: SparkSession, uri: str) -> bool:
    try:
        return bool(StoredTable(uri).read(spark).columns)
    except Exception:  # Listing the files reports whatever is wrong with the address.
        return False


def first_cause(error: Exception) -> str:
    """The line of a Spark error that says what happened, without Java's trace."""
    lines = [
        line for line in str(error).splitlines() if line.strip() and "occurred while calling" not in line
    ]
    cause = next(
        (line for line in reversed(lines) if line.startswith("Caused by")), lines[0] if lines else ""
    )
    return re.sub(r"^(Caused by)?: |[\w.$]+(Exception|Error): | SQLSTATE.*", "", cause)[:300].rstrip(". ")
