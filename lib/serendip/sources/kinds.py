"""The kinds of input: their columns, the names those go by, and the published layouts without a header."""

from typing import NamedTuple

from serendip.config.input import InputSettings


class Kind(NamedTuple):
    """`names` match a column's name in lower case, without punctuation; `vague_names` count where none does.

    A layout gives the role of each field, or a dash for one that is not read.
    """

    noun: str
    required: tuple[str, ...]
    names: dict[str, str]
    vague_names: dict[str, str]
    layouts: tuple[str, ...]
    settings: str | None = None
    encoding_setting: str | None = None

    def encoding(self, settings: InputSettings) -> str | None:
        """The one that the user named for this kind of input."""
        return getattr(settings, self.encoding_setting) if self.encoding_setting else None


_PLACE = "(poi|venue|place|location|loc|spot|business|fsq|fsqplace|foursquare|gmap)"
_OF_PLACE = f"({_PLACE}|geo|gps|coordinates|coords|position|checkin)*"
_EVENT = "(checkin|checkedin|visit|visited|created|event|taken)"
_TIME = "(timestamp|datetime|time|date|ts|epoch|unixtime)"
_ZONE = "(utc|gmt|local|unix|epoch)"

_POSITION = {
    "latitude": f"{_OF_PLACE}(latitude|lat)(deg|degrees)?",
    "longitude": f"{_OF_PLACE}(longitude|long|lon|lng)(deg|degrees)?",
}
_DETAILS = {
    "poi_id": f"{_PLACE}id|poi|venue|place",
    "name": f"{_PLACE}name",
    "category": f"{_PLACE}?(category|categories|categ|cat|theme)(name|label)?|{_PLACE}type",
    **_POSITION,
    "region": f"{_OF_PLACE}(city|region)(name)?",
    "country": f"{_OF_PLACE}(country|countrycode|cc)",
}

CHECKINS = Kind(
    noun="check-ins",
    required=("user_id", "poi_id"),
    names={
        "user_id": "(user|usr|u|visitor|person|customer|member)id|user",
        **_DETAILS,
        "timestamp": f"{_ZONE}?({_EVENT}?{_TIME}|{_EVENT}(at|on)|datetaken){_ZONE}?(s|seconds|ms|millis)?",
        "utc_offset_minutes": "(timezone|tz|utc|time)offset(in)?(minutes|mins|min)?|offset(minutes)?",
        "count": "(checkin|visit)?count|(n|num)?(checkins|visits)|freq|frequency",
    },
    vague_names={
        "user_id": "username|visitor|person|customer|member",
        "poi_id": "item|itemid|location|spot|business",
        "timestamp": "when",
    },
    layouts=(
        "user_id poi_id - category latitude longitude utc_offset_minutes timestamp",  # TSMC2014
        "user_id poi_id timestamp utc_offset_minutes",  # TIST2015
        "user_id timestamp latitude longitude poi_id",  # SNAP
    ),
    settings="columns",
    encoding_setting="encoding",
)

SPLIT = CHECKINS._replace(layouts=(*CHECKINS.layouts, "user_id poi_id count"))

POIS = Kind(
    noun="POIs",
    required=("poi_id",),
    names=_DETAILS | {"name": f"{_PLACE}?name"},
    vague_names={"poi_id": "id|item|itemid", "name": "title", "category": "type|kind"},
    layouts=(
        "poi_id latitude longitude category country",  # TIST2015
        "poi_id name latitude longitude",  # Gowalla's venues
        "poi_id latitude longitude",  # STACP
    ),
    settings="columns.pois",
    encoding_setting="pois_encoding",
)

CITIES = Kind(
    noun="cities",
    required=("name", "latitude", "longitude"),
    names={
        "name": "(city|region)(name)?|name",
        **{role: f"(city|centre|center)?{pattern}" for role, pattern in _POSITION.items()},
        "country": "countrycode|cc|iso2",
    },
    vague_names={"country": "country|countryname"},
    layouts=(
        "name latitude longitude country - -",  # TIST2015
        "name latitude longitude country",
        "name latitude longitude",
    ),
    encoding_setting="cities_encoding",
)

SIMILARITIES = Kind(
    noun="similarities",
    required=("category_a", "category_b", "similarity"),
    names={
        "category_a": "(category|cat)[a1]",
        "category_b": "(category|cat)[b2]",
        "similarity": "similarity",
    },
    vague_names={"similarity": "sim|score|cosine"},
    layouts=("category_a category_b similarity",),
)

LISTS = Kind(
    noun="lists",
    required=("user_id", "poi_id"),
    names={
        **{role: CHECKINS.names[role] for role in ("user_id", "poi_id", "region")},
        "model": "(model|algorithm|recommender)(name)?",
        "rank": "rank|position",
        "score": "score",
    },
    vague_names={
        **{role: CHECKINS.vague_names[role] for role in ("user_id", "poi_id")},
        "score": "relevance|rating|prediction",
    },
    layouts=(),
)
