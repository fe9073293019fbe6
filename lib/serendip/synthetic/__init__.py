"""Seeded synthetic check-ins: one believable city, or a world with the weight of the 415-city data set."""

from serendip.synthetic.city import write_city
from serendip.synthetic.world import write_world

__all__ = ["write_city", "write_world"]
