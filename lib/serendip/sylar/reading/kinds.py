"""SyLAR's kinds of input: their columns, and the names those go by."""

from serendip.sources.kinds import CHECKINS, POIS, Kind

DOCUMENT = "(doc|document|article|story|news)"
_PLACE = "(place|location|target|poi|city)"
TRACK = "(track|song|music|audio)"
_ORGANISATION = "(organi[sz]ation|org|company|institution)"

POSITION = {role: POIS.names[role] for role in ("latitude", "longitude")}
USER = {"user_id": f"{CHECKINS.names['user_id']}|listenerid"}
VAGUE_USER = {"user_id": f"{CHECKINS.vague_names['user_id']}|listener"}
TIME = {"timestamp": f"{CHECKINS.names['timestamp']}|(played|heard|listened|rated|posted|published)(at|on)"}
_JUDGEMENT = {"doc_id": f"{DOCUMENT}id", "suits": "suits|(is)?(suitable|relevant|match)|matches|fits"}
_VAGUE_JUDGEMENT = {"doc_id": DOCUMENT, "suits": "label"}


def kind_of(section: str, noun: str, required: str, names: dict[str, str], vague: dict[str, str]) -> Kind:
    return Kind(
        noun=noun,
        required=tuple(required.split()),
        names=names,
        vague_names=vague,
        layouts=(),
        settings=f"content_columns.{section}",
        encoding_setting="encoding",
    )


DOCUMENTS = kind_of(
    "documents",
    "documents",
    "doc_id text",
    {
        "doc_id": f"{DOCUMENT}id",
        "title": f"{DOCUMENT}?title",
        "text": f"({DOCUMENT}|full)?text",
        # While a row is read, `source` is the file that it came from.
        "publisher": "source(name)?",
        **POSITION,
    },
    {
        "doc_id": "id|guid",
        "title": "headline|heading|name",
        "text": f"{DOCUMENT}?(body|content)|article|story|description",
        "publisher": "publisher|publication|outlet|newspaper",
    },
)
PLACES = kind_of(
    "places",
    "places",
    "place_id latitude longitude",
    {"place_id": f"{_PLACE}id", "name": f"{_PLACE}?name", **POSITION},
    {"place_id": "id|geonames?id", "name": "title|place|city"},
)
SITES = kind_of(
    "sites",
    "sites",
    "organisation latitude longitude",
    {"organisation": f"{_ORGANISATION}(name)?", **POSITION},
    {"organisation": "name"},
)
LABELS = kind_of(
    "labels",
    "labelled pairs",
    "doc_id place_id suits",
    _JUDGEMENT | {"place_id": f"{_PLACE}id"},
    _VAGUE_JUDGEMENT | {"place_id": _PLACE},
)
PAIRS = kind_of(
    "pairs",
    "pairs",
    "doc_id track_id suits",
    _JUDGEMENT | {"track_id": f"{TRACK}id"},
    _VAGUE_JUDGEMENT | {"track_id": TRACK},
)
TRACKS = kind_of(
    "tracks",
    "tracks",
    "track_id",
    {
        "track_id": f"{TRACK}id",
        "path": f"{TRACK}?(file)?path",
        "title": f"{TRACK}?title|{TRACK}name",
        "artist": f"{TRACK}?artists?(name)?",
        "tags": f"{TRACK}?tags?",
        "description": f"{TRACK}?description",
    },
    {
        "track_id": "id",
        "path": f"{TRACK}?file(name)?",
        "title": "name|track|song",
        "artist": "performer|band",
        "tags": f"{TRACK}?genres?|keywords",
        "description": "comments?|notes|summary",
    },
)
