"""The recommenders. Each sees one region as arrays, and is imported only when it is used."""

from pkgutil import resolve_name

from serendip.models.base import Model
from serendip.models.plug_ins import ModelNames, load_plug_in

BUILT_IN = {
    "discovery_plus": "serendip.models.plus:DiscoveryPlus",
    "discovery_v1": "serendip.models.discovery:DiscoveryV1",
    "discovery_v2": "serendip.models.discovery:DiscoveryV2",
    "popularity": "serendip.models.popularity:Popularity",
    "stacp": "serendip.models.baselines.stacp:STACP",
    "lglmf": "serendip.models.baselines.lglmf:LGLMF",
    "rank_geofm": "serendip.models.baselines.rank_geofm:RankGeoFM",
    "als": "serendip.models.baselines.peers:ALS",
    "item_knn": "serendip.models.baselines.peers:ItemKNN",
}
MODELS = ModelNames(BUILT_IN)


def model_class(name: str) -> type[Model]:
    return resolve_name(BUILT_IN[name]) if name in BUILT_IN else load_plug_in(name)
