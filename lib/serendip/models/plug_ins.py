"""Models that other packages add through an entry point."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from inspect import isabstract
from typing import TYPE_CHECKING

from serendip.errors import SetupError
from serendip.models.base import Model

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "serendip.models"


@dataclass(frozen=True)
class ModelNames(Collection[str]):
    """The built-in names, then the plug-ins'. Finding a built-in one reads no package's metadata."""

    built_in: Collection[str]

    def __contains__(self, name: object) -> bool:
        return name in self.built_in or name in declared()

    def __iter__(self) -> Iterator[str]:
        yield from self.built_in
        yield from sorted(declared().keys() - self.built_in)

    def __len__(self) -> int:
        return len(declared().keys() | self.built_in)


@cache
def declared() -> dict[str, list[EntryPoint]]:
    """The installed packages' entry points by name, none of them imported."""
    from importlib.metadata import entry_points

    found = entry_points(group=GROUP)
    return {name: list(found.select(name=name)) for name in found.names}


def load_plug_in(name: str) -> type[Model]:
    entry, *rivals = declared()[name]
    if rivals:
        origins = " and ".join(sorted(map(_origin, [entry, *rivals])))
        raise SetupError(f"The plug-in model '{name}' is declared as {origins}. Keep only one of them.")
    subject = f"The plug-in model '{name}', {_origin(entry)},"
    try:
        loaded = entry.load()
    except Exception as error:
        raise SetupError(
            f"{subject} cannot be loaded: {type(error).__name__}: {error}. Repair or uninstall its package."
        ) from error
    if not (isinstance(loaded, type) and issubclass(loaded, Model)) or isabstract(loaded):
        raise SetupError(
            f"{subject} is not a subclass of serendip.models.Model with all of its methods. "
            "docs/models.md shows how to write one."
        )
    return loaded


def _origin(entry: EntryPoint) -> str:
    return f"{entry.value} in {entry.dist.name}" if entry.dist else entry.value
