"""Puts a position in the region of the nearest city centre."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from serendip.config.input import InputSettings
from serendip.geography import chord_of, unit_vectors
from serendip.sources.kinds import CITIES
from serendip.sources.lookup import read_lookup
from serendip.sources.spellings import mended
from serendip.sources.values import is_position

MAX_CITIES = 200_000
ELSEWHERE = " (other)"


@dataclass(frozen=True)
class Cities:
    """`centres` are unit vectors."""

    names: pa.Array
    countries: pa.Array
    centres: np.ndarray
    radius_km: float

    @classmethod
    def of(cls, table: pa.Table, radius_km: float) -> "Cities":
        """Cities are sorted, so that the order of the file decides no tie."""
        rows = table.to_pylist()
        cities = sorted(
            {(mended(c["name"]), mended(c.get("country") or ""), c["latitude"], c["longitude"]) for c in rows}
        )
        _, countries, latitudes, longitudes = zip(*cities, strict=True)
        return cls(
            pa.array(_distinct_names(cities)),
            pa.array([country or None for country in countries], pa.string()),
            unit_vectors(np.array(latitudes), np.array(longitudes)),
            radius_km,
        )

    def regions(self, latitude: pa.Array, longitude: pa.Array, country: pa.Array) -> pa.Array:
        """The nearest city within the radius; else a region for the POI's country, or for that city's."""
        from scipy.spatial import KDTree

        unknown = latitude.is_null().to_numpy(zero_copy_only=False)
        points = unit_vectors(latitude.fill_null(0).to_numpy(), longitude.fill_null(0).to_numpy())
        chords, indices = KDTree(self.centres).query(points)
        within = ~unknown & (chords <= chord_of(self.radius_km))
        nearest = pa.array(indices, mask=unknown)
        country = pc.coalesce(country.cast(pa.string()), self.countries.take(nearest))
        country = pc.if_else(pc.less_equal(pc.utf8_length(country), 3), pc.utf8_upper(country), country)
        elsewhere = pc.binary_join_element_wise(country, ELSEWHERE, "")
        return pc.if_else(within, self.names.take(nearest), elsewhere)


def read_cities(spark: SparkSession, path: str, settings: InputSettings) -> Cities:
    table = read_lookup(
        spark,
        path,
        CITIES,
        settings,
        numbers=("latitude", "longitude"),
        fault=F.when(~is_position(F.col("latitude"), F.col("longitude")), "impossible coordinates"),
        limit=MAX_CITIES,
    )
    return Cities.of(table, settings.city_radius_km)


def _distinct_names(cities: list[tuple[str, str, float, float]]) -> list[str]:
    """Namesakes are told apart by their country, or else by their position."""
    by_name = Counter(city[0] for city in cities)
    by_country = Counter(city[:2] for city in cities)

    def distinct(name: str, country: str, latitude: float, longitude: float) -> str:
        if by_name[name] == 1:
            return name
        if country and by_country[name, country] == 1:
            return f"{name}, {country}"
        return f"{name} ({latitude:g}, {longitude:g})"

    return [distinct(*city) for city in cities]
