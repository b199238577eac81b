"""Changing some of a creature's checks or counters, and leaving the others."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from rules.core.names import fold, singular
from rules.stats.counters import Counter
from rules.stats.skills import Skill, chance_called

Item = TypeVar("Item", bound=Skill | Counter)


def _key(item: Skill | Counter) -> str:
    return singular(chance_called(fold(item.name)))


def changed(
    old: Iterable[Item], new: Sequence[Item], gone: Iterable[Item] = ()
) -> tuple[Item, ...]:
    """Return the new after those of the old that are neither given again nor gone."""
    keys = {*map(_key, new), *map(_key, gone)}
    return (*(each for each in old if _key(each) not in keys), *new)
