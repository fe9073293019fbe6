"""One synthetic city, as a CSV file with a header."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from serendip.config import Inputs
from serendip.errors import InputError
from serendip.synthetic.clock import spell_times
from serendip.synthetic.names import venue_names
from serendip.synthetic.output import claim_files, degrees, seeded
from serendip.synthetic.simulation import Plan, draw_residents, simulate
from serendip.synthetic.themes import CATEGORIES, draw_categories

_CHECKINS_PER_USER = 67
_VENUES_PER_USER = 4


def write_city(folder: Path, *, users: int = 600, seed: int = 0) -> Inputs:
    """Writes `checkins.csv`, in time order. Its users are `u1`, `u2` and so on."""
    if users < 1:
        raise InputError(f"A synthetic city needs at least one user, not {users}.")
    rng = seeded(seed)
    [path] = claim_files(folder, ["checkins.csv"], f"one city, users {users}, seed {seed}")

    plan = Plan(latitude=48.6, longitude=12.4, venues=40 + _VENUES_PER_USER * users, skew=0.9)
    venues, visits = simulate(rng, plan, draw_residents(rng, users, _CHECKINS_PER_USER * users))
    categories = draw_categories(rng, venues.theme, rare=False)
    pois = pa.table(
        {
            "poi_id": _ids("p", rng.permutation(len(categories))),
            "poi_name": venue_names(rng, categories),
            "category": pa.array(CATEGORIES).take(categories),
            "latitude": degrees(venues.latitude),
            "longitude": degrees(venues.longitude),
        }
    )
    checkins = (
        pois.take(visits.venue)
        .add_column(0, "user_id", _ids("u", visits.person))
        .append_column("timestamp", spell_times(visits.time, "%Y-%m-%dT%T+01:00"))
        .take(np.argsort(visits.time, kind="stable"))
    )
    with path.open("xb") as file:
        # Arrow would put quotes around the column names.
        file.write(",".join(checkins.column_names).encode() + b"\n")
        csv.write_csv(checkins, file, csv.WriteOptions(include_header=False, quoting_style="none"))
    return Inputs(checkins=str(path))


def _ids(prefix: str, rows: np.ndarray) -> pa.Array:
    return pc.binary_join_element_wise(prefix, pa.array(rows + 1).cast(pa.string()), "")
