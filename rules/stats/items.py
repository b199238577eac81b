"""Changing some of a creature's checks or counters, and leaving the others."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from rules.core.names import fold, singular
from rules.stats.counters import Counter
from rules.stats.skills import Skill, chance_called

Item = TypeVar("Item", bound=Skill | Counter)


@lru_cache(maxsize=1024)  # a whole side may be edited at once
def _keys(item: Skill | Counter) -> tuple[object, ...]:
    """Listening is hearing noise, but a thief's 10% for traps is not a dwarf's 2 in 6."""
    name = fold(item.name)
    if isinstance(item, Skill) and item.trial:
        return singular(name), (chance_called(name), item.trial.dice)
    return (singular(name),)


def changed(
    old: Iterable[Item], new: Sequence[Item], gone: Iterable[Item] = ()
) -> tuple[Item, ...]:
    """Return the new after those of the old that are neither given again nor gone."""
    taken = {key for each in (*new, *gone) for key in _keys(each)}
    return (*(each for each in old if taken.isdisjoint(_keys(each))), *new)
