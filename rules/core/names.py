"""Names as people type them: tidying, comparing and finding."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

from pluralizer import Pluralizer

from rules.core import limits
from rules.core.errors import RuleError

T = TypeVar("T")

_PLAIN = dict.fromkeys("’‘ʼ`´′", "'") | dict.fromkeys("−–—‐‑", "-")
_LOOKALIKE = re.compile(f"[{''.join(_PLAIN)}]")
# Control characters, broken surrogates, and marks that are invisible or reverse the text.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)
_MOST_LISTED = 12

_ENGLISH = Pluralizer()
for _one, _many in {
    "cyclops": "cyclopes",
    "pegasus": "pegasi",
    "succubus": "succubi",
    "incubus": "incubi",
    "larva": "larvae",
}.items():
    _ENGLISH.add_irregular_rule(_one, _many)


class NotFoundError(RuleError):
    """Nothing answers to the name."""


def tidy(text: str) -> str:
    """Return the text on one line, with single spaces and nothing invisible."""
    return " ".join((text if text.isprintable() else _UNPRINTABLE.sub(" ", text)).split())


def clean_name(text: str) -> str:
    """Return a name fit to keep, or refuse it."""
    name = tidy(text)
    if not name:
        raise RuleError("A name cannot be empty.")
    if len(name) > limits.NAME_LENGTH:
        raise RuleError(f"A name can have at most {limits.NAME_LENGTH} characters.")
    return name


def fold(text: str) -> str:
    """Return the form in which names are compared: one case, one apostrophe, one dash."""
    return _fold_name(text) if len(text) <= 2 * limits.NAME_LENGTH else _fold_text(text)


def _fold(text: str) -> str:
    plain = _LOOKALIKE.sub(lambda found: _PLAIN[found[0]], text)
    return tidy(unicodedata.normalize("NFKC", plain)).casefold()


_fold_name = lru_cache(maxsize=8192)(_fold)
_fold_text = lru_cache(maxsize=4)(_fold)  # one long text is often compared with many names


def _inflected(name: str, inflect: Callable[[str], str]) -> str:
    head, *tail = re.split(r"(,|[- ](?:of|at)[- ])", name, maxsplit=1)
    if len(head) > limits.NAME_LENGTH:
        return name
    before, space, noun = head.rpartition(" ")
    return "".join([before, space, inflect(noun), *tail])


@lru_cache(maxsize=1024)
def singular(name: str) -> str:
    """Return "Dire Wolf" for "Dire Wolves", and "Man-at-arms" for "Men-at-arms"."""
    return _inflected(name, _ENGLISH.singular)


def plural(name: str) -> str:
    return _inflected(name, _ENGLISH.plural)


def listing(names: Iterable[str]) -> str:
    """Join names for a message, leaving out the end of a long list."""
    every = list(names)
    more = len(every) - _MOST_LISTED
    mark = "; " if any(", " in each for each in every) else ", "  # as in "Rat, Giant"
    return mark.join(every[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


def pick(typed: str, choices: Mapping[str, T], noun: str) -> T:
    """Find a choice by its exact name, or else by a beginning that only one name has."""
    wanted = fold(typed)
    begun = []
    for name, choice in choices.items():
        folded = fold(name)
        if folded == wanted:
            return choice
        # "Goblin 1" is not a way to begin "Goblin 12".
        splits_number = wanted[-1:].isdigit() and folded[len(wanted) :][:1].isdigit()
        if wanted and folded.startswith(wanted) and not splits_number:
            begun.append(name)
    if len(begun) == 1:
        return choices[begun[0]]
    if begun:
        raise RuleError(f"“{tidy(typed)}” could be {listing(begun)}. Which one?")
    known = f" Choose from: {listing(choices)}." if choices else ""
    raise NotFoundError(f"There is no {noun} called “{tidy(typed)}”.{known}")


def pick_whole(typed: str, choices: Mapping[str, T], noun: str) -> T:
    """Find a choice by its whole name, as deleting needs."""
    choice = pick(typed, choices, noun)
    if fold(typed) not in map(fold, choices):
        name = pick(typed, {each: each for each in choices}, noun)
        raise RuleError(
            f"There is no {noun} called “{tidy(typed)}”. If you mean {name}, give its whole name."
        )
    return choice
