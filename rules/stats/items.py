"""Changing some of a creature's checks or counters, and leaving the others."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from rules.core.names import fold, singular
from rules.stats.counters import Counter
from rules.stats.skills import Skill, chance_called

Item = TypeVar("Item", bound=Skill | Counter)


def _are_one(a: Skill | Counter, b: Skill | Counter) -> bool:
    """Listening is hearing noise, but a thief's 10% for traps is not a dwarf's 2 in 6."""
    names = fold(a.name), fold(b.name)
    if singular(names[0]) == singular(names[1]):
        return True
    if not (isinstance(a, Skill) and isinstance(b, Skill) and a.trial and b.trial):
        return False
    return a.trial.dice == b.trial.dice and chance_called(names[0]) == chance_called(names[1])


def changed(
    old: Iterable[Item], new: Sequence[Item], gone: Iterable[Item] = ()
) -> tuple[Item, ...]:
    """Return the new after those of the old that are neither given again nor gone."""
    others = (*new, *gone)
    return (*(each for each in old if not any(_are_one(each, x) for x in others)), *new)
