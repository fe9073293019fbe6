"""The recommenders. Each sees one region as arrays, and is imported only when it is used."""

from pkgutil import resolve_name

from serendip.models.base import Model

MODELS = {
    "discovery_v1": "serendip.models.discovery:DiscoveryV1",
    "discovery_v2": "serendip.models.discovery:DiscoveryV2",
    "popularity": "serendip.models.popularity:Popularity",
}


def model_class(name: str) -> type[Model]:
    return resolve_name(MODELS[name])
