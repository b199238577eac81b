"""What a creature has only so much of: an action's own uses, and counters that actions share."""

import re
from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from rules.core.errors import RuleError
from rules.core.names import clean_name, fold, tidy
from rules.core.values import Name, Stat, Value
from rules.dice import Amount, read_amount
from rules.stats.numbers import require_few

MOST_COUNTERS = 20
RECHARGE_DIE = 6


class Refill(StrEnum):
    """From the most often to the least. The values are stored, and are what people type."""

    TURN = "turn"  # as its go starts and ends, so that it has one for a reaction too
    ROUND = "round"  # at the start of its go
    SHORT_REST = "short rest"
    LONG_REST = "long rest"
    DAY = "day"  # which a long rest brings


_REFILLS = {each.value: each for each in Refill} | {
    "go": Refill.TURN,
    **dict.fromkeys(("rest", "short", "sr"), Refill.SHORT_REST),
    **dict.fromkeys(("long", "lr"), Refill.LONG_REST),
}
_PER = "(?: uses?| charges?| times| ?x)? ?(?:/|per|a) ?"
_USES = rf"(?P<most>\d{{1,6}})(?:{_PER}(?P<refill>{'|'.join(_REFILLS)}))"
_RECHARGE = re.compile(r"recharges?(?: on)? (?P<least>[1-6])(?: ?- ?6)?")
_COUNTER = re.compile(
    rf"(?P<name>.+?):? (?:(?P<count>\d\d?)(?P<die>d\d+(?: ?[-+] ?\d+)?)|{_USES}?)", re.IGNORECASE
)


class Uses(Value, frozen=True):
    most: Stat
    refill: Refill | None = None
    recharge: Annotated[int, Meta(ge=0, le=RECHARGE_DIE)] = 0  # the least face that restores it

    def __str__(self) -> str:
        if self.recharge:
            return f"recharge {self.recharge}" + f"-{RECHARGE_DIE}" * (self.recharge < RECHARGE_DIE)
        return f"{self.most}/{self.refill}" if self.refill else str(self.most)


class Counter(Value, frozen=True):
    name: Name
    uses: Uses
    heals: Amount | None = None  # for each that is spent, as with hit dice

    @property
    def is_stock(self) -> bool:
        return not (self.uses.refill or self.uses.recharge or self.heals)

    def __str__(self) -> str:
        return f"{self.name} " + (
            f"{self.uses.most}{str(self.heals)[1:]}" if self.heals else str(self.uses)
        )


class Cost(Value, frozen=True):
    counter: Name
    amount: Stat = 1

    def __str__(self) -> str:
        return f"costs {f'{self.amount} ' * (self.amount != 1)}{self.counter}"


def slot_level(counter: str) -> int:
    """Return 2 for "slot2", and 0 for what is no spell slot."""
    return int(found[1]) if (found := re.fullmatch(r"(?i)slot([1-9])", counter)) else 0


def find_uses(text: str) -> Uses | None:
    if found := _RECHARGE.fullmatch(fold(text)):
        return Uses(1, Refill.SHORT_REST, int(found["least"]))
    if found := re.fullmatch(r"(\d{1,6}) (?:uses?|charges?)", fold(text)):
        return Uses(int(found[1]))
    found = re.fullmatch(_USES, fold(text))
    return Uses(int(found["most"]), _REFILLS[found["refill"]]) if found else None


def find_cost(text: str) -> Cost | None:
    found = re.fullmatch(r"costs (?:(\d{1,3}) )?(.+)", tidy(text), re.IGNORECASE)
    return Cost(clean_name(found[2]), int(found[1] or 1)) if found else None


def _counter(text: str) -> Counter:
    name, word, faces = tidy(text).rpartition(" recharge ")
    if name and (uses := find_uses(word + faces)):
        return Counter(clean_name(name), uses)
    if not (found := _COUNTER.fullmatch(tidy(text))):
        raise RuleError(
            f"I can't read “{tidy(text)}” as a counter. These work: slot1 4/long rest, arrows 20, "
            "hit dice 5d10+2."
        )
    name = clean_name(found["name"])
    if found["die"]:
        return Counter(name, Uses(int(found["count"])), read_amount(f"1{found['die']}"))
    return Counter(name, Uses(int(found["most"]), _REFILLS.get(fold(found["refill"] or ""))))


def read_counters(text: str) -> tuple[Counter, ...]:
    counters = tuple(map(_counter, filter(str.strip, re.split(r"[,;\n]", text))))
    require_few(len(counters), MOST_COUNTERS, "counters")
    if len({fold(each.name) for each in counters}) < len(counters):
        raise RuleError("Each counter needs a name of its own.")
    return counters
