"""The life of one synthetic city: where its venues are, and who goes where and when.

A person explores on outings, which follow their taste and their district, and otherwise goes back to a place
that they know. A venue is founded by one outing, so none is without a check-in.
"""

from typing import NamedTuple

import numpy as np

from serendip.synthetic.clock import draw_times, draw_weeks
from serendip.synthetic.themes import HOME, WORK, draw_themes

_FEWEST_CHECKINS = 8
_ACTIVITY_SIGMA = 0.93
_FAVOURITE_THEMES = 3
# Shares of a person's check-ins: outings, returns to one of them, work, home.
_RESIDENT_HABITS = (0.53, 0.23, 0.12, 0.12)
_TRAVELLER_HABITS = (0.8, 0.2, 0, 0)
_FOLLOWS_TASTE = 0.7
_STAYS_IN_DISTRICT = 0.4
_KM_PER_DEGREE = 111.2


class People(NamedTuple):
    """Those who check in in a city, a row each. A resident has at least three check-ins."""

    checkins: np.ndarray
    tastes: np.ndarray
    resident: np.ndarray


class Plan(NamedTuple):
    """A city's centre and number of public venues. The k-th most appealing venue draws 1 / k**skew."""

    latitude: float
    longitude: float
    venues: int
    skew: float


class Venues(NamedTuple):
    theme: np.ndarray
    latitude: np.ndarray
    longitude: np.ndarray


class Visits(NamedTuple):
    """Check-ins: a row of `People`, a row of `Venues` and a local time."""

    person: np.ndarray
    venue: np.ndarray
    time: np.ndarray


def apportion(total: int, weights: np.ndarray) -> np.ndarray:
    """Whole numbers in proportion to `weights` that add up to `total`."""
    running = np.cumsum(weights)
    return np.diff(np.rint(running / running[-1] * total).astype(np.int64), prepend=0)


def draw_residents(rng: np.random.Generator, count: int, checkins: int) -> People:
    """People who share `checkins` among them, a few of them very active."""
    activity = rng.lognormal(0, _ACTIVITY_SIGMA, count)
    return People(
        checkins=_FEWEST_CHECKINS + apportion(max(0, checkins - _FEWEST_CHECKINS * count), activity),
        tastes=draw_themes(rng, (count, _FAVOURITE_THEMES)),
        resident=np.ones(count, bool),
    )


def simulate(rng: np.random.Generator, plan: Plan, people: People) -> tuple[Venues, Visits]:
    """The venues of a city, public ones before homes, and every check-in of its `people`."""
    outings, returns, at_work, at_home = _divide_checkins(rng, people)
    everyone = np.arange(len(outings))
    first_outing = np.cumsum(outings) - outings
    districts = 3 + int(np.sqrt(plan.venues) / 6)
    home_district = _draw_districts(rng, districts, len(everyone))

    explorer = np.repeat(everyone, outings)
    theme = _outing_themes(rng, people.tastes, explorer)
    # A resident's first outing finds their workplace.
    theme[first_outing[people.resident]] = WORK
    nearby = (rng.random(len(explorer)) < _STAYS_IN_DISTRICT) & (theme != WORK)
    district = np.where(nearby, home_district[explorer], _draw_districts(rng, districts, len(explorer)))
    cell = theme * districts + district
    founders, found = _find_venues(rng, plan, cell, nearby, districts)

    regular = np.repeat(everyone, returns)
    # Squaring makes a few of a person's places their haunts. The workplace is the least likely.
    from_last = (outings[regular] * rng.random(len(regular)) ** 2).astype(int)
    haunt = (first_outing + outings - 1)[regular] - from_last
    worker, dweller = np.repeat(everyone, at_work), np.repeat(everyone, at_home)
    home = len(founders) + np.cumsum(people.resident) - 1
    person = np.concatenate([explorer, regular, worker, dweller])
    venue = np.concatenate([found, found[haunt], found[first_outing[worker]], home[dweller]])

    venues = Venues(
        np.concatenate([theme[founders], np.full(people.resident.sum(), HOME)]),
        *_locate(rng, plan, np.concatenate([district[founders], home_district[people.resident]]), districts),
    )
    week_of_trip = draw_weeks(rng, len(everyone))
    weeks = np.where(people.resident[person], draw_weeks(rng, len(person)), week_of_trip[person])
    return venues, Visits(person, venue, draw_times(rng, venues.theme[venue], weeks))


def _divide_checkins(rng: np.random.Generator, people: People) -> np.ndarray:
    """How many outings, returns, check-ins at work and check-ins at home each person has."""
    resident = people.resident[:, None]
    certain = np.where(resident, (2, 0, 0, 1), (1, 0, 0, 0))
    habits = np.where(resident, _RESIDENT_HABITS, _TRAVELLER_HABITS)
    return (certain + rng.multinomial(people.checkins - certain.sum(axis=1), habits)).T


def _draw_districts(rng: np.random.Generator, districts: int, count: int) -> np.ndarray:
    """Low numbers, which lie near the centre, are the busiest."""
    return (districts * rng.random(count) ** 1.5).astype(int)


def _outing_themes(rng: np.random.Generator, tastes: np.ndarray, explorer: np.ndarray) -> np.ndarray:
    count = len(explorer)
    favourite = tastes[explorer, rng.integers(0, _FAVOURITE_THEMES, count)]
    return np.where(rng.random(count) < _FOLLOWS_TASTE, favourite, draw_themes(rng, count))


def _find_venues(
    rng: np.random.Generator, plan: Plan, cell: np.ndarray, nearby: np.ndarray, districts: int
) -> tuple[np.ndarray, np.ndarray]:
    """The outing that founds each venue, and the venue that each outing finds.

    A cell is a theme in a district. Venues are numbered by cell, so those of a cell or of a theme are one
    stretch of the running total of appeal, and an outing picks a point in its stretch.
    """
    founders = rng.choice(len(cell), min(plan.venues, len(cell)), replace=False)
    founders = founders[np.argsort(cell[founders], kind="stable")]
    appeal = (1 + rng.permutation(len(founders))) ** -plan.skew
    running = np.concatenate([[0], np.cumsum(appeal)])
    cell_start = running[np.searchsorted(cell[founders], np.arange(HOME * districts + 1))]

    first_cell = np.where(nearby, cell, cell - cell % districts)
    last_cell = np.where(nearby, cell, first_cell + districts - 1)
    point = rng.uniform(cell_start[first_cell], cell_start[last_cell + 1])
    # An empty stretch yields the next venue in line, or else the last.
    found = np.searchsorted(running[1:-1], point, side="right")
    found[founders] = np.arange(len(founders))
    return founders, found


def _locate(
    rng: np.random.Generator, plan: Plan, district: np.ndarray, districts: int
) -> tuple[np.ndarray, np.ndarray]:
    """Latitudes and longitudes, scattered around the middle of each `district`."""
    bearing = rng.uniform(0, 2 * np.pi, districts)
    middles_km = 2 * np.sqrt(np.arange(districts)) * np.array([np.cos(bearing), np.sin(bearing)])
    north, east = (middles_km[:, district] + rng.normal(0, 0.5, (2, len(district)))) / _KM_PER_DEGREE
    return plan.latitude + north, plan.longitude + east / np.cos(np.radians(plan.latitude))
