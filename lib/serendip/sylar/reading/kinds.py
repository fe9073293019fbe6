"""SyLAR's kinds of input: their columns, and the names those go by."""

from serendip.sources.kinds import POIS, Kind

_DOCUMENT = "(doc|document|article|story|news)"
_PLACE = "(place|location|target|poi|city)"
_TRACK = "(track|song|music|audio)"
_ORGANISATION = "(organi[sz]ation|org|company|institution)"

_POSITION = {role: POIS.names[role] for role in ("latitude", "longitude")}
_JUDGEMENT = {"doc_id": f"{_DOCUMENT}id", "suits": "suits|(is)?(suitable|relevant|match)|matches|fits"}
_VAGUE_JUDGEMENT = {"doc_id": _DOCUMENT, "suits": "label"}


def _kind(section: str, noun: str, required: str, names: dict[str, str], vague: dict[str, str]) -> Kind:
    return Kind(
        noun=noun,
        required=tuple(required.split()),
        names=names,
        vague_names=vague,
        layouts=(),
        settings=f"content_columns.{section}",
        encoding_setting="encoding",
    )


DOCUMENTS = _kind(
    "documents",
    "documents",
    "doc_id text",
    {
        "doc_id": f"{_DOCUMENT}id",
        "title": f"{_DOCUMENT}?title",
        "text": f"({_DOCUMENT}|full)?text",
        # While a row is read, `source` is the file that it came from.
        "publisher": "source(name)?",
        **_POSITION,
    },
    {
        "doc_id": "id|guid",
        "title": "headline|heading|name",
        "text": f"{_DOCUMENT}?(body|content)|article|story|description",
        "publisher": "publisher|publication|outlet|newspaper",
    },
)
PLACES = _kind(
    "places",
    "places",
    "place_id latitude longitude",
    {"place_id": f"{_PLACE}id", "name": f"{_PLACE}?name", **_POSITION},
    {"place_id": "id|geonames?id", "name": "title|place|city"},
)
SITES = _kind(
    "sites",
    "sites",
    "organisation latitude longitude",
    {"organisation": f"{_ORGANISATION}(name)?", **_POSITION},
    {"organisation": "name"},
)
LABELS = _kind(
    "labels",
    "labelled pairs",
    "doc_id place_id suits",
    _JUDGEMENT | {"place_id": f"{_PLACE}id"},
    _VAGUE_JUDGEMENT | {"place_id": _PLACE},
)
PAIRS = _kind(
    "pairs",
    "pairs",
    "doc_id track_id suits",
    _JUDGEMENT | {"track_id": f"{_TRACK}id"},
    _VAGUE_JUDGEMENT | {"track_id": _TRACK},
)
TRACKS = _kind(
    "tracks",
    "tracks",
    "track_id",
    {
        "track_id": f"{_TRACK}id",
        "path": f"{_TRACK}?(file)?path",
        "title": f"{_TRACK}?title|{_TRACK}name",
        "artist": f"{_TRACK}?artists?(name)?",
        "tags": f"{_TRACK}?tags?",
        "description": f"{_TRACK}?description",
    },
    {
        "track_id": "id",
        "path": f"{_TRACK}?file(name)?",
        "title": "name|track|song",
        "artist": "performer|band",
        "tags": f"{_TRACK}?genres?|keywords",
        "description": "comments?|notes|summary",
    },
)
