"""Decides which of a source's columns holds what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from serendip.errors import InputError
from serendip.sources.kinds import Kind

Choices = Mapping[str, str | int]


@dataclass(frozen=True)
class Wanted:
    """The columns to find. Those `chosen` by the user must be there; those `offered` are used if they are.

    `offers_taken` gathers the roles for which some file had the column that the user named.
    """

    kind: Kind
    chosen: Choices = field(default_factory=dict)
    offered: Choices = field(default_factory=dict)
    offers_taken: set[str] = field(default_factory=set)

    def recognised(self, names: Sequence[str]) -> set[str]:
        """The roles that some column is named for."""
        return {role for role in self.kind.names if self._named(role, names) or self._candidates(role, names)}

    def positions(self, path: str, names: Sequence[str]) -> dict[str, int]:
        """The index of each role's column. Raises `InputError` where one is missing or in doubt."""
        settled = self._settled(path, names)
        free = ["" if index in settled.values() else name for index, name in enumerate(names)]
        found = {role: index for role, index in settled.items() if index is not None}
        for role in self.kind.names:
            candidates = [] if role in settled else self._candidates(role, free)
            if role == "timestamp" and (halves := _date_and_time(candidates, names)):
                found["date"], found[role] = halves
            elif len(candidates) > 1:
                raise self._in_doubt(path, role, [names[index] for index in candidates])
            elif candidates:
                found[role] = candidates[0]
        return self._complete(path, found, names)

    def in_layout(self, path: str, layout: Sequence[str]) -> dict[str, int]:
        """`positions` for a file without a header, whose `layout` gives each column's role."""
        numbers = [str(number) for number in range(1, len(layout) + 1)]
        settled = self._settled(path, numbers)
        usual = {role: i for i, role in enumerate(layout) if role != "-" and i not in settled.values()}
        found = {role: index for role, index in (usual | settled).items() if index is not None}
        return self._complete(path, found, numbers)

    def _settled(self, path: str, names: Sequence[str]) -> dict[str, int | None]:
        settled: dict[str, int | None] = {}
        for role, choice in {**self.offered, **self.chosen}.items():
            is_position = isinstance(choice, int) and choice <= len(names)
            matches = [int(choice) - 1] if is_position else self._named(role, names)
            if len(matches) > 1:
                raise self._in_doubt(path, role, [names[index] for index in matches])
            if matches or choice == "":
                settled[role] = matches[0] if matches else None
                self.offers_taken.add(role)
            elif role in self.chosen:
                raise InputError(
                    f"{path} has no column {choice!r}, which {self.kind.settings}.{role} names. "
                    f"Choose from: {_listed(names)}."
                )
        return settled

    def _named(self, role: str, names: Sequence[str]) -> list[int]:
        choice = self.chosen.get(role, self.offered.get(role))
        if not choice or isinstance(choice, int):
            return []
        exact = [index for index, name in enumerate(names) if name == choice]
        return exact or [index for index, name in enumerate(names) if name and _key(name) == _key(choice)]

    def _candidates(self, role: str, names: Sequence[str]) -> list[int]:
        for pattern in filter(None, (self.kind.names[role], self.kind.vague_names.get(role))):
            if found := [index for index, name in enumerate(names) if re.fullmatch(pattern, _key(name))]:
                return found
        return []

    def _complete(self, path: str, found: dict[str, int], names: Sequence[str]) -> dict[str, int]:
        for role in self.kind.required:
            if role not in found:
                remedy = f"Set {self.kind.settings}.{role} to its name" if self.kind.settings else "Add one"
                raise InputError(f"{path} has no column for {role}; it has {_listed(names)}. {remedy}.")
        return found

    def _in_doubt(self, path: str, role: str, names: list[str]) -> InputError:
        remedy = "Rename all but one"
        if self.kind.settings:
            remedy = f"Set {self.kind.settings}.{role} to the name or position of the right one"
        return InputError(f"{path}: {' and '.join(map(repr, names))} could each be {role}. {remedy}.")


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:30]) + (" and more" if len(names) > 30 else "")


def _date_and_time(candidates: list[int], names: Sequence[str]) -> tuple[int, int] | None:
    """Two columns such as `visit_date` and `visit_time` are the halves of one timestamp."""
    if len(candidates) != 2:
        return None
    day, clock = sorted(candidates, key=lambda index: _key(names[index]))
    day_name, clock_name = _key(names[day]), _key(names[clock])
    return (day, clock) if day_name != clock_name == day_name.replace("date", "time") else None
