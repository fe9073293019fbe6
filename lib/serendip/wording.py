"""Small pieces of the sentences that Serendip prints."""

from collections.abc import Iterable
from difflib import get_close_matches


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 place`, `1,200 places`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the known word closest to `word`, or else all of them."""
    known = sorted(known)
    closest = get_close_matches(word.lower(), known, n=1)
    return f"Did you mean '{closest[0]}'?" if closest else f"Choose from: {', '.join(known)}."
