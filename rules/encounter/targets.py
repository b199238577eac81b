"""Finds whom a target means: one name, a list, a range, a side, or a word such as "fleeing"."""

import re
from collections.abc import Sequence
from typing import Generic, TypeVar

from rules.encounter.actions import Targets
from rules.encounter.state import Creature, Status, Unit
from rules.errors import RuleError
from rules.names import NotFoundError, fold, pick

Member = TypeVar("Member", Creature, Unit)

_NUMBERED = re.compile(r"(?P<kind>.*?) ?(?P<low>\d{1,9})(?: ?- ?h?(?P<high>\d{1,9}))?")
_MOST_COMMAS = 2  # inside one name, as in "Wolf, dire"


def collections(members: Sequence[Member]) -> dict[str, list[Member]]:
    """Return the names that stand for several members at once."""
    named: dict[str, list[Member]] = {}
    for member in members:
        named.setdefault(member.side, []).append(member)
    for member in members:
        if isinstance(member, Creature):
            if member.status is Status.FLEEING:
                named.setdefault("fleeing", []).append(member)
            if member.hidden:
                named.setdefault("hidden", []).append(member)
    return named


def select(targets: Targets, members: Sequence[Member], noun: str) -> list[Member]:
    """Return the members that are meant, each once. Pass only those that the asker may know of."""
    if isinstance(targets, str):
        return list({each.id: each for each in _Finder(members, noun).find(targets)}.values())
    by_id = {member.id: member for member in members}
    if not targets or any(each not in by_id for each in targets):
        raise RuleError(f"That {noun} is no longer in the encounter.")
    return [by_id[each] for each in targets]


class _Finder(Generic[Member]):
    def __init__(self, members: Sequence[Member], noun: str) -> None:
        self._noun = noun
        self._members: Sequence[Member] = members
        self._named: dict[str, list[Member]] = {each.name: [each] for each in members}
        self._exact: dict[str, list[Member]] = {fold(each.name): [each] for each in members}
        for name, several in collections(members).items():
            self._named.setdefault(name, several)
            self._exact.setdefault(fold(name), several)

    def find(self, typed: str) -> list[Member]:
        if whole := self._exact.get(fold(typed)):
            return whole
        parts = [part for part in typed.split(",") if part.strip()] or [""]
        found: list[Member] = []
        kind = ""
        while parts:
            # In "Goblin 1, 3" the kind carries over.
            if kind and (bare := _NUMBERED.fullmatch(fold(parts[0]))) and not bare["kind"]:
                parts[0] = f"{kind} {parts[0]}"
            for size in range(min(len(parts), _MOST_COMMAS + 1), 0, -1):
                name = fold(",".join(parts[:size]))
                if matched := self._exact.get(name) or self._numbered(name):
                    break
            else:
                matched = self._loosely(parts[0])
            found += matched
            kind = numbered["kind"] if (numbered := _NUMBERED.fullmatch(name)) else ""
            del parts[:size]
        return found

    def _numbered(self, name: str) -> list[Member]:
        """Find "Goblin 1-3", or "gob2"."""
        wanted = _NUMBERED.fullmatch(name)
        if not wanted or not wanted["kind"]:
            return []
        low, high = sorted((int(wanted["low"]), int(wanted["high"] or wanted["low"])))
        kinds: dict[str, list[tuple[int, Member]]] = {}
        for member in self._members:
            # The first of a kind has no number in its name if it came alone.
            own = _NUMBERED.fullmatch(fold(member.name))
            kind, number = (own["kind"], int(own["low"])) if own else (fold(member.name), 1)
            # "gob 2" is a goblin, but "Goblin 1" is never the Goblin King.
            shortened = (
                own and kind.startswith(wanted["kind"]) and " " not in kind[len(wanted["kind"]) :]
            )
            if kind == wanted["kind"] or shortened:
                kinds.setdefault(kind, []).append((number, member))
        only = next(iter(kinds.values())) if len(kinds) == 1 else []
        return [each for number, each in kinds.get(wanted["kind"], only) if low <= number <= high]

    def _loosely(self, typed: str) -> list[Member]:
        try:
            return pick(typed, self._named, self._noun)
        except NotFoundError:
            plural = [
                each
                for each in self._members
                if isinstance(each, Creature) and f"{fold(each.kind)}s" == fold(typed)
            ]
            if not plural:
                raise
            return plural
