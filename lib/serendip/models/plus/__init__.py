"""`discovery_plus`: DISCOVERY's three tests, with a learned ranking of the places that pass them."""

from serendip.models.plus.examples import Examples
from serendip.models.plus.model import DiscoveryPlus

__all__ = ["DiscoveryPlus", "Examples"]
