"""Finding an entry by a name that is not quite its own."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import islice

from rules.core.names import fold
from rules.stats import StatBlock

_MOST_FOUND = 12
_LEAST_LIKENESS = 0.82
_SIZES = {"tiny", "small", "medium", "large", "huge", "giant"}  # a Medium is no "Swarm, Medium"


class Fit(Enum):
    """How well a typed name fits, the best first."""

    WHOLE = auto()  # Giant Ant, for "Ant, Giant"
    OTHER_NAME = auto()  # Leopard or Panther, for "Leopard (Panther)"
    ENDING = auto()  # Chief, for "Goblin Chief"


class Catalog:
    """Entries under their folded names. All the names are read only if a whole one misses."""

    def __init__(
        self, get: Callable[[str], StatBlock | None], keys: Callable[[], Iterable[str]]
    ) -> None:
        self.get, self.keys = get, keys

    def find(self, name: str, fit: Fit) -> list[StatBlock]:
        if fit is Fit.WHOLE and (entry := self.get(fold(name))):
            return [entry]
        spoken, last_word = _heard(name)
        if not (keys := self._by_word.get(last_word)):
            return []
        fitting = (key for key in keys if _fits(spoken, key, fit))
        return [entry for key in islice(fitting, _MOST_FOUND) if (entry := self.get(key))]

    def has_word(self, word: str) -> bool:
        return word in self._by_word

    def nearest(self, name: str) -> StatBlock | None:
        """Return the entry whose name this may be a slip for. "Goblin 3" is no slip."""
        typed = _as_spoken(fold(name))
        keys = {
            spoken: key
            for spoken, key in self._by_initial.get(typed[:1], ())
            if not typed.startswith(f"{spoken} ")
        }
        near = get_close_matches(typed, keys, 1, _LEAST_LIKENESS)
        # Two letters swapped are too much of a short name for that.
        near = near or [each for each in keys if sorted(each) == sorted(typed)]
        return self.get(keys[near[0]]) if near else None

    @cached_property
    def _by_initial(self) -> dict[str, list[tuple[str, str]]]:
        index = defaultdict(list)
        for key in self.keys():
            for spoken in _spoken_names(key):
                index[spoken[:1]].append((spoken, key))
        return index

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for key in self.keys():
            for word in set(re.split(r"[ ,()/]+", key)):
                index[word].append(key)
        return index


def _as_spoken(name: str) -> str:
    """Return "giant fire beetle" for "beetle, giant fire"."""
    return " ".join(part.strip() for part in reversed(name.split(",")))


@lru_cache(maxsize=16)  # each name is tried in each catalog, for each fit
def _heard(name: str) -> tuple[str, str]:
    """Return a typed name as it is spoken, and its last word."""
    spoken = _as_spoken(fold(name))
    return spoken, spoken.rpartition(" ")[2].rstrip(")")


def _names(key: str) -> list[str]:
    usual, _, other = key.removesuffix(")").partition(" (")
    return [*usual.split("/"), other.removeprefix("or ").removeprefix("and ")]


def _spoken_names(key: str) -> list[str]:
    return list(map(_as_spoken, _names(key)))


def _fits(spoken: str, key: str, fit: Fit) -> bool:
    if fit is Fit.WHOLE:
        return spoken == _as_spoken(key)
    if fit is Fit.OTHER_NAME:
        return spoken in _spoken_names(key)
    names = _spoken_names(key) if spoken in _SIZES else _names(key) + _spoken_names(key)
    return any(each.endswith(f" {spoken}") for each in names)
