"""The invented cities of the synthetic world."""

import numpy as np
import pyarrow as pa

from serendip.synthetic.names import place_names
from serendip.synthetic.output import degrees

CITIES = 415
# ISO 3166 leaves these codes to its users.
_COUNTRY_CODES = np.array(
    [f"X{c}" for c in "ABCDEFGHIJLMNOPQRSTUVWXYZ"] + [f"Q{c}" for c in "MNOPQRSTUVWXYZ"]
)


def city_shares() -> np.ndarray:
    """Each city's share of the check-ins, largest first: a curve fitted to the real set's ten largest."""
    rank = np.arange(1, CITIES + 1)
    sizes = rank**-0.6 / (1 + rank / 40)
    return sizes / sizes.sum()


def draw_cities(rng: np.random.Generator) -> pa.Table:
    """The rows of the cities file, largest city first. Two cities in different countries share a name."""
    # At most one city near each point of a 5-degree grid keeps any two more than 200 km apart.
    grid = np.mgrid[-170:171:5, -40:56:5].reshape(2, -1)
    points = rng.choice(grid.shape[1], CITIES, replace=False)
    longitude, latitude = grid[:, points] + rng.uniform(-0.7, 0.7, (2, CITIES))
    country = points * len(_COUNTRY_CODES) // grid.shape[1]
    is_capital = np.isin(np.arange(CITIES), np.unique(country, return_index=True)[1])

    names, country_names = np.split(place_names(rng, CITIES + len(_COUNTRY_CODES)), [CITIES])
    first_capital, second_capital = np.flatnonzero(is_capital)[8:10]
    names[second_capital] = names[first_capital]
    kinds = rng.choice(["Provincial capital", "Other"], CITIES, p=[0.75, 0.25])
    return pa.table(
        {
            "name": names,
            "latitude": degrees(latitude),
            "longitude": degrees(longitude),
            "country_code": _COUNTRY_CODES[country],
            "country": country_names[country],
            "kind": np.where(is_capital, "National and provincial capital", kinds),
        }
    )
