"""What is said of one attack as it is made: a modifier, and the toggles that are on or off."""

import re
from contextlib import suppress

from rules.core.errors import RuleError
from rules.core.names import clean_name, fold, tidy
from rules.core.values import Name, Value
from rules.dice import Amount
from rules.stats.clauses import read_signed
from rules.stats.counters import slot_level

_EDGE = re.compile(r"\b(?:(?P<for>adv(?:antage)?)|dis(?:ad|adv|advantage)?)\b")
_WORDS = re.compile(r"[^\W\d]{3}")


class Situation(Value, frozen=True):
    amount: Amount | None = None
    edges: tuple[int, ...] = ()  # +1 for advantage and -1 for disadvantage
    on: tuple[Name, ...] = ()
    off: tuple[Name, ...] = ()


def read_situation(text: str | None) -> Situation:
    """Read a number, dice, "adv", "dis", or toggles such as "half cover, no pack tactics"."""
    folded = fold(text or "")
    edges = tuple(sorted({+1 if found["for"] else -1 for found in _EDGE.finditer(folded)}))
    words = _EDGE.sub("", folded.replace("slot ", "slot"))
    parts = [part.strip() for part in words.split(",") if part.strip()]
    names = [clean_name(part) for part in parts if slot_level(part) or not re.search(r"\d", part)]
    off = tuple(name.removeprefix("no ") for name in names if name.startswith("no "))
    on = tuple(name for name in names if not name.startswith("no "))
    if not (numbers := [part for part in parts if part not in names]):
        return Situation(None, edges, on, off)
    if len(numbers) == 1 and not _WORDS.search(numbers[0]):
        with suppress(RuleError):
            sign = "" if numbers[0][0] in "+-" else "+"
            return Situation(read_signed(sign + numbers[0]), edges, on, off)
    raise RuleError(
        f"I can't read “{tidy(text or '')}” as a modifier. "
        "These work: 2, -1, 1d4, adv, dis, or for a higher spell slot, slot2."
    )
