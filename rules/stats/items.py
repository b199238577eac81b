"""Changing some of a creature's checks or counters, and leaving the others."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from rules.core.names import fold, plural, singular
from rules.dice import Amount
from rules.stats.counters import Counter
from rules.stats.skills import Skill, chance_called

Item = TypeVar("Item", bound=Skill | Counter)


@lru_cache(maxsize=256)  # a whole side may be edited at once
def _spellings(name: str) -> set[str]:
    one = singular(fold(name))
    return {fold(name), one, plural(one), f"{one}s"}


def _chance(item: Skill | Counter) -> tuple[str, Amount] | None:
    """Listening is hearing noise, but a thief's 10% for traps is not a dwarf's 2 in 6."""
    if isinstance(item, Skill) and item.trial:
        return chance_called(item.name), item.trial.dice
    return None


def changed(
    old: Iterable[Item], new: Sequence[Item], gone: Iterable[Item] = ()
) -> tuple[Item, ...]:
    """Return the new after those of the old that are neither given again nor gone."""
    # Only these few are inflected, which is slow.
    names = {name for each in (*new, *gone) for name in _spellings(each.name)}
    kept = [each for each in old if fold(each.name) not in names]
    if chances := set(filter(None, map(_chance, (*new, *gone)))):
        kept = [each for each in kept if _chance(each) not in chances]
    return (*kept, *new)
