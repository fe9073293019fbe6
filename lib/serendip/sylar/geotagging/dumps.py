"""Reads GeoNames' own dump files."""

import zipfile
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from serendip.errors import InputError
from serendip.geography import unit_vectors
from serendip.sylar.geotagging.places import AREAS, PLACES, classified, enclosing, hierarchy_of, position

_CODES = ["country", "admin1", "admin2", "admin3", "admin4"]
_FEATURES = [
    *("geonames_id", "name", "ascii", "aliases", "latitude", "longitude", "class", "code", "country", "cc2"),
    *(*_CODES[1:], "population", "elevation", "dem", "timezone", "modified"),
]
_DIVISIONS = ["codes", "name", "ascii", "geonames_id"]
_NUMBERS = ("geonames_id", "latitude", "longitude", "population")
_FEATURE_FILES = ("allCountries.*", "cities*", "[A-Z][A-Z].*", "no-country.*")
_DIVISION_FILES = "admin[12]Codes*"


def dump_files(paths: Sequence[str]) -> tuple[Path, ...]:
    """The files at `paths`. A folder gives those that have GeoNames' own names."""
    return tuple(sorted({file for path in paths for file in _files_at(path)}))


def _files_at(path: str) -> list[Path]:
    place = Path(path).expanduser().resolve()
    if place.is_file():
        return [place]
    if found := [file for pattern in (*_FEATURE_FILES, _DIVISION_FILES) for file in place.glob(pattern)]:
        return found
    raise InputError(
        f"There is no GeoNames dump at {path}. Set geotag.gazetteer to a file such as allCountries.zip or "
        "cities500.zip, or to its folder, at a path that every executor can read."
    )


def dumped_places(files: Sequence[Path], packaged: pa.Table) -> pa.Table:
    """The dumps' places. `packaged` adds only what is larger than a town, which the cities files lack."""
    feature_files = [file for file in files if not file.match(_DIVISION_FILES)]
    if not feature_files:
        raise InputError(
            f"{files[0]} has no coordinates. Add a file such as allCountries.zip to geotag.gazetteer."
        )
    countries = packaged.filter(pc.field("kind") == "country")["hierarchy"].to_pylist()
    continents = {hierarchy[3:5]: hierarchy[:2] for hierarchy in countries}
    features = _features(
        _once(pa.concat_tables(_read(file, _FEATURES) for file in feature_files)), continents
    )
    named = [_divisions(file, features, continents) for file in files if file not in feature_files]
    is_area = pc.field("kind").isin(AREAS)
    areas = _merged(pa.concat_tables([features.filter(is_area), packaged.filter(is_area), *named]))
    return pa.concat_tables([areas, features.filter(~is_area), packaged.filter(pc.field("kind") == "region")])


def _read(file: Path, columns: list[str]) -> pa.Table:
    types = {name: PLACES.field(name).type if name in _NUMBERS else pa.string() for name in columns}
    try:
        with ExitStack() as opened:
            source = _member(file, opened) if file.suffix == ".zip" else file
            return csv.read_csv(
                source,
                csv.ReadOptions(column_names=columns),
                csv.ParseOptions(delimiter="\t", quote_char=False),
                csv.ConvertOptions(column_types=types),
            )
    except (pa.ArrowInvalid, zipfile.BadZipFile, OSError) as error:
        raise InputError(
            f"{file} is not a GeoNames dump with {len(columns)} columns: {str(error)[:120]}. "
            "Give the file as GeoNames publishes it, or take it out of geotag.gazetteer."
        ) from None


def _member(file: Path, opened: ExitStack) -> object:
    """A country's archive holds a readme beside its table."""
    archive = opened.enter_context(zipfile.ZipFile(file))
    if not archive.filelist:
        raise zipfile.BadZipFile("the archive is empty")
    return opened.enter_context(
        archive.open(max(archive.filelist, key=lambda one: one.filename != "readme.txt"))
    )


def _once(features: pa.Table) -> pa.Table:
    """The files overlap: every large city is in each of the cities files."""
    features = features.filter(pc.field("latitude").is_valid() & pc.field("longitude").is_valid())
    return features.take(np.unique(features["geonames_id"].to_numpy(), return_index=True)[1])


def _features(dump: pa.Table, continents: dict[str, str]) -> pa.Table:
    def described(feature_class: str, code: str, *codes: str) -> tuple[str, int, str]:
        kind, granularity = classified(feature_class, code)
        hierarchy = hierarchy_of(continents.get(codes[0]), *codes)
        if kind not in AREAS:
            return kind, granularity, hierarchy
        # Without its own code, an area would be taken for the one around it.
        around = enclosing(hierarchy)
        return (
            (kind, granularity, around[granularity - 1])
            if len(around) >= granularity
            else ("region", granularity, hierarchy)
        )

    joined = pc.binary_join_element_wise(*dump.select(["class", "code", *_CODES]).columns, "\t")
    distinct = joined.combine_chunks().dictionary_encode()
    rows = [described(*fields.split("\t")) for fields in distinct.dictionary.to_pylist()]
    kind, granularity, hierarchy = (
        pa.array(column).take(distinct.indices) for column in zip(*rows, strict=True)
    )
    columns = {
        **{name: dump[name] for name in ("name", *_NUMBERS)},
        "kind": kind,
        "granularity": granularity,
        "hierarchy": hierarchy,
        "names": pc.split_pattern(pc.binary_join_element_wise(dump["name"], dump["ascii"], "\t"), "\t"),
        "aliases": pc.split_pattern(pc.if_else(pc.equal(dump["aliases"], ""), None, dump["aliases"]), ","),
    }
    return pa.table(columns).select(PLACES.names).cast(PLACES)


def _divisions(file: Path, features: pa.Table, continents: dict[str, str]) -> pa.Table:
    """The files of codes have no coordinates, so a division is put amid its places."""
    points = unit_vectors(features["latitude"].to_numpy(), features["longitude"].to_numpy())
    sums: dict[str, np.ndarray] = {}
    for hierarchy, rows in features.select(["hierarchy"]).to_pandas().groupby("hierarchy").indices.items():
        for area in enclosing(hierarchy):
            sums[area] = sums.get(area, 0) + points[rows].sum(axis=0)
    places = []
    for division in _read(file, _DIVISIONS).to_pylist():
        codes = division["codes"].split(".")
        hierarchy = hierarchy_of(continents.get(codes[0]), *codes)
        if hierarchy in sums and hierarchy.count("/") == len(codes) + 1:
            kind, granularity = classified("A", f"ADM{len(codes) - 1}")
            names = [division["name"], division["ascii"]]
            known = {"kind": kind, "granularity": granularity, "hierarchy": hierarchy, "names": names}
            places.append(division | known | position(sums[hierarchy]))
    return pa.Table.from_pylist(places, PLACES)


def _merged(areas: pa.Table) -> pa.Table:
    """One row an area, with all its names and otherwise the first value that any source has."""
    merged: dict[str, dict] = {}
    for area in areas.to_pylist():
        known = merged.setdefault(area["hierarchy"], area)
        for column, value in area.items():
            if column in ("names", "aliases"):
                known[column] = list(dict.fromkeys(chain(known[column] or (), value or ())))
            elif known[column] is None:
                known[column] = value
    return pa.Table.from_pylist(list(merged.values()), PLACES)
