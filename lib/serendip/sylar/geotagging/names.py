"""The key under which a name is looked up, and what else a phrase may stand for."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from serendip.sylar.geotagging.places import AREAS, KINDS

_SHORTENED = {"saint": "st", "sainte": "ste", "mount": "mt", "fort": "ft"}
_NOISE = re.compile(r"[^\w\s]+")
_POSSESSIVE = re.compile("['\u2019]s?$")
_COMPASS = re.compile(
    r"^(?:(?:north|south)?[ -]?(?:east|west)?(?:ern)?|central|greater|downtown|metro|upstate|mainland|"
    r"upper|lower|inner|outer|far|mid|rural|coastal)[ -]+",
    re.IGNORECASE,
)
_TITLES = {
    "county|counties|co\\.?|parish|parishes": ("county", "state"),
    "state|province|prefecture|governorate|oblast|territory": ("state", "county"),
    "district|region|area|municipality|islands?|peninsula|republic": KINDS,
    "city|town|township|twp\\.?|village|borough": ("town", "district"),
}
_DEMONYM = re.compile(r"(?:ian|an|n|er|ite|ese|i)s?$")


class Variant(NamedTuple):
    name: str
    kinds: tuple[str, ...] = KINDS


def key_of(name: str) -> str:
    """A name without accents, case, spaces, punctuation or a leading article.

    Two initials keep their capitals, which tell L.A. from La. and US from Us.
    """
    words = _NOISE.sub("", unicodedata.normalize("NFKD", name.replace("-", " "))).split()
    if len(words) > 1 and words[0].lower() == "the":
        del words[0]
    if len(joined := "".join(words)) == 2 and joined.isupper():
        return joined
    return "".join([_SHORTENED.get(word, word) for word in map(str.lower, words)])


def variants(phrase: str) -> Iterator[list[Variant]]:
    """Groups of names to try for `phrase`, from itself to the loosest."""
    name = " ".join(phrase.split())
    yield [Variant(name)]
    name = re.sub("^the ", "", _POSSESSIVE.sub("", name), flags=re.IGNORECASE)
    yield [Variant(name), Variant(name.removesuffix("s"), ("country",))]
    yield [
        Variant(bare, kinds)
        for title, kinds in _TITLES.items()
        if (bare := re.sub(f"^(?:{title}) (?:of )?| (?:{title})$", "", name, flags=re.IGNORECASE)) != name
    ]
    if (stem := _DEMONYM.sub("", name)) != name:
        yield [Variant(stem + ending, (*AREAS[:3], "region")) for ending in ("", "a", "e", "o", "as", "ia")]
    if (whole := _COMPASS.sub("", name)) != name:
        yield from variants(whole)
