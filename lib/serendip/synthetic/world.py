"""A synthetic world in the three files of Foursquare's global data set (TIST2015), and with its weight."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from serendip.config import Inputs
from serendip.errors import InputError
from serendip.synthetic.atlas import CITIES, city_shares, draw_cities
from serendip.synthetic.clock import spell_times
from serendip.synthetic.names import venue_ids
from serendip.synthetic.output import claim_files, degrees, seeded
from serendip.synthetic.simulation import People, Plan, apportion, draw_residents, simulate
from serendip.synthetic.themes import CATEGORIES, draw_categories

_CHECKINS = 33_300_000
_USERS = 267_000
_POIS = 3_700_000
# A city with twice the check-ins has fewer than twice the venues.
_VENUE_GROWTH = 0.67
# Tuned so that the sum over POIs of visitors squared is just above 3e9 at scale 1.
_SKEW = 0.99
_TRIPS_PER_USER = 0.8
_MEAN_TRIP_CHECKINS = 10
_DUPLICATE_SHARE = 0.002
_CORRUPT_TIMES = 2
_ROWS_PER_WRITE = 1_000_000
_TABS = csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")


class _Checkins(NamedTuple):
    user: np.ndarray
    poi: np.ndarray
    utc_time: np.ndarray


def write_world(folder: Path, *, scale: float = 1.0, seed: int = 0) -> Inputs:
    """Writes `checkins.tsv`, `pois.tsv` and `cities.tsv`.

    `scale` multiplies users, POIs and check-ins. The same cities are listed at every scale, each thinner
    or thicker, and at the smallest scales some have no check-ins.
    """
    if not 1 / _USERS <= scale < math.inf:
        raise InputError(f"The scale must be a number large enough for one user, such as 0.001, not {scale}.")
    rng = seeded(seed)
    checkins_path, pois_path, cities_path = claim_files(
        folder, ["checkins.tsv", "pois.tsv", "cities.tsv"], f"{CITIES} cities, scale {scale:g}, seed {seed}"
    )
    cities = draw_cities(rng)
    pois, checkins = _simulate_world(rng, cities, scale)
    csv.write_csv(cities.sort_by("country_code"), cities_path, _TABS)
    csv.write_csv(pois.drop_columns("utc_offset").sort_by("id"), pois_path, _TABS)
    with checkins_path.open("xb") as file:
        _write_checkins(rng, checkins, pois, file)
    return Inputs(checkins=str(checkins_path), pois=str(pois_path), cities=str(cities_path))


def _simulate_world(rng: np.random.Generator, cities: pa.Table, scale: float) -> tuple[pa.Table, _Checkins]:
    public_venues = apportion(round((_POIS - _USERS) * scale), city_shares() ** _VENUE_GROWTH)
    pois, checkins, poi_count = [], [], 0
    for city, count, (users, people) in zip(
        cities.to_pylist(), public_venues, _populations(rng, scale), strict=True
    ):
        if not len(users):
            continue
        plan = Plan(float(city["latitude"]), float(city["longitude"]), max(1, count), _SKEW)
        venues, visits = simulate(rng, plan, people)
        utc_offset = 60 * round(plan.longitude / 15)
        columns = [users[visits.person], poi_count + visits.venue, visits.time - 60 * utc_offset]
        checkins.append(np.array(columns, np.int32))
        poi_count += len(venues.theme)
        pois.append(
            pa.table(
                {
                    "id": venue_ids(rng, len(venues.theme)),
                    "latitude": degrees(venues.latitude),
                    "longitude": degrees(venues.longitude),
                    "category": _garbled_categories(rng, venues.theme),
                    "country_code": pa.repeat(city["country_code"], len(venues.theme)),
                    "utc_offset": pa.repeat(utc_offset, len(venues.theme)),
                }
            )
        )
    return pa.concat_tables(pois).combine_chunks(), _Checkins(*np.concatenate(checkins, axis=1))


def _populations(rng: np.random.Generator, scale: float) -> Iterator[tuple[np.ndarray, People]]:
    """For each city, its residents and the travellers who come to it, and their user ids."""
    shares = city_shares()
    home = np.repeat(np.arange(CITIES), apportion(round(_USERS * scale), shares))
    user_ids = 1 + rng.permutation(len(home))
    traveller, destination = _draw_trips(rng, home, shares)
    trip_checkins = rng.geometric(1 / _MEAN_TRIP_CHECKINS, len(traveller))
    distinct_checkins = round(_CHECKINS * scale * (1 - _DUPLICATE_SHARE))
    everyone = draw_residents(rng, len(home), distinct_checkins - trip_checkins.sum())
    for city in range(CITIES):
        residents, trips = np.flatnonzero(home == city), np.flatnonzero(destination == city)
        present = np.concatenate([residents, traveller[trips]])
        checkins = np.concatenate([everyone.checkins[residents], trip_checkins[trips]])
        yield user_ids[present], People(checkins, everyone.tastes[present], home[present] == city)


def _draw_trips(rng: np.random.Generator, home: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Distinct pairs of a person and a city away from home. Many people never travel; a few do often."""
    trips = rng.geometric(1 / (1 + _TRIPS_PER_USER), len(home)) - 1
    traveller = np.repeat(np.arange(len(home)), trips)
    destination = rng.choice(CITIES, len(traveller), p=shares)
    return np.unique(np.array([traveller, destination])[:, destination != home[traveller]], axis=1)


def _garbled_categories(rng: np.random.Generator, themes: np.ndarray) -> pa.Array:
    """The real file has lost the é of Café, to one substitute character or to two."""
    names = pa.array(CATEGORIES).take(draw_categories(rng, themes, rare=True))
    garbled = pc.if_else(rng.random(len(themes)) < 0.5, "Caf\x1a", "Caf\x1a\x1a")
    return pc.if_else(pc.equal(names, "Café"), garbled, names)


def _write_checkins(rng: np.random.Generator, checkins: _Checkins, pois: pa.Table, file: BinaryIO) -> None:
    """In time order, with the real file's flaws. Only copies are corrupt, so no POI loses its check-in."""
    count = len(checkins.user)
    copied = rng.choice(count, _CORRUPT_TIMES + round(count * _DUPLICATE_SHARE), replace=False)
    rows = np.concatenate([np.arange(count, dtype=np.int32), copied], dtype=np.int32)
    order = np.argsort(checkins.utc_time[rows], kind="stable")
    for start in range(0, len(order), _ROWS_PER_WRITE):
        positions = order[start : start + _ROWS_PER_WRITE]
        user, poi, utc_time = (column[rows[positions]] for column in checkins)
        times = spell_times(utc_time, "%a %b %d %T +0000 %Y")
        corrupt = (positions >= count) & (positions < count + _CORRUPT_TIMES)
        cut_short = pc.utf8_slice_codeunits(times.filter(corrupt), 0, 15)
        lines = {
            "user": user,
            "poi": pois["id"].take(poi),
            "time": pc.replace_with_mask(times, corrupt, cut_short),
            "utc_offset": pois["utc_offset"].take(poi),
        }
        csv.write_csv(pa.table(lines), file, _TABS)
