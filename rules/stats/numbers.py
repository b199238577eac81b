"""The stats that are numbers, or dice for numbers: hit points, initiative, armor and XP."""

import math
import re
from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta

from rules.core import limits
from rules.core.errors import RuleError
from rules.core.names import fold, tidy
from rules.core.values import Stat, Value, replace
from rules.dice import Amount, Roller, read_amount, read_damage
from rules.documents.quantities import without_thousands_marks
from rules.stats.asides import Use, refuse_rules

_RANGE = re.compile(r"(\d{1,9}) ?(?:-|to) ?(\d{1,9})")
_WHOLE = re.compile(r"(\d{1,9}|\d{1,3}(?:,\d{3}){1,2})(?:[.,]00?)?")
# A book's "7 (2d6)" gives the number that most creatures have, and a sheet's "38 / 38" is full.
_PRINTED = re.compile(r"(\d++(?:, ?\d++)*+)(?: ?\( ?\d*d\d[^()]*\)[a-z ]*| ?/ ?\1)")
_HIT_DICE = re.compile(r"\(([1-9]\d?d[1-9]\d?(?:[-+]\d{1,3})?)\)")
_WOUNDED = re.compile(r"(\d{1,9}) ?/ ?(\d{1,9})")
_HP_UNIT = re.compile(r" ?(?:hp|hit points?|each)\b\.?")
_LIST = re.compile(rf"\d{{1,9}}(?: ?, ?\d{{1,9}}){{1,{limits.COMBATANTS}}}")
_THOUSANDS_OR_LIST = re.compile(r"\d{2,3},[1-9]\d\d")
_SIGNED = re.compile(r"[-+] ?\d{1,9}(?:\.\d{1,9}| (?:adv|dis)[a-z]*)?")
_DECIMAL_TERM = re.compile(r"(?:\A|[-+]) ?\d{0,9}\.\d{1,9}\Z")


def within(value: int, least: int, what: str) -> int:
    if not least <= value <= limits.STAT:
        raise RuleError(f"{what} must be from {least:,} to {limits.STAT:,}, not {value:,}.")
    return value


def require_few(count: int, most: int, what: str) -> None:
    if count > most:
        raise RuleError(f"A creature can have at most {most} {what}.")


def read_whole(text: str, what: str) -> int:
    if not re.fullmatch(r"[-+]?\d{1,18}", digits := without_thousands_marks(text)):
        raise RuleError(f"{what} is a whole number, not “{tidy(text)}”.")
    return int(digits)


class HitPoints(Value, frozen=True):
    """One number for all, a number each, a range or dice."""

    listed: Annotated[tuple[Stat, ...], Meta(max_length=limits.COMBATANTS + 1)] = ()
    between: tuple[Stat, Stat] | None = None
    dice: Amount | None = None
    hit_dice: Amount | None = None  # that a book gives beside the numbers

    @property
    def rolled_on(self) -> Amount | None:
        return self.dice or self.hit_dice

    def roll(self, count: int, roller: Roller) -> list[int]:
        if self.dice:
            totals = (max(1, self.dice.total(roller)) for _ in range(count))
            return [within(total, 1, "Hit points") for total in totals]
        if self.between:
            low, high = self.between
            return [low + face - 1 for face in roller.faces(count, high - low + 1)]
        if len(self.listed) not in (1, count):
            lots = len(self.listed)
            raise RuleError(f"That is {lots} lots of hit points, for {count}. Give one each.")
        return list(self.listed) * (count // len(self.listed))

    def __str__(self) -> str:
        if self.between:
            return "{}-{}".format(*self.between)
        beside = f" ({self.hit_dice})" * bool(self.hit_dice)
        return str(self.dice) if self.dice else ", ".join(map(str, self.listed)) + beside


def read_hit_points(text: str, least: int = 1) -> HitPoints:
    refuse_rules(text, text, Use.HEALING)
    plain = _HP_UNIT.sub("", fold(text))
    hit_dice = None
    if printed := _PRINTED.fullmatch(plain):
        beside = _HIT_DICE.search(plain.replace(" ", ""))
        plain, hit_dice = printed[1], read_amount(beside[1]) if beside else None
    if _THOUSANDS_OR_LIST.fullmatch(plain):
        one, several = plain.replace(",", ""), plain.replace(",", ", ")
        raise RuleError(f"Is {plain} one number or two? Write {one}, or {several}.")
    if wounded := _WOUNDED.fullmatch(plain):
        now, most = wounded.groups()
        raise RuleError(f"Give hp:{most} for the most. For the wounds, then use /edit hp:{now}.")
    if (whole := _WHOLE.fullmatch(plain)) or _LIST.fullmatch(plain):
        numbers = [whole[1].replace(",", "")] if whole else plain.split(",")
        listed = tuple(within(int(each), least, "Hit points") for each in numbers)
        return HitPoints(listed, hit_dice=hit_dice)
    if span := _RANGE.fullmatch(plain):
        low, high = (within(int(end), 1, "Hit points") for end in span.groups())
        if low > high:
            raise RuleError(f"A range of hit points runs from low to high: {high}-{low}.")
        return HitPoints(between=(low, high))
    if re.search(r"d[\d%]", plain) and (dice := read_amount(text, what="Hit points")).has_dice:
        return HitPoints(dice=dice)
    raise RuleError(f"I can't read “{tidy(text)}” as hit points. These work: 7, 6-9 or 2d6+1.")


class Initiative(Value, frozen=True):
    """A score, or dice for one. Tables use decimals to break ties."""

    amount: Amount
    tie_breaker: Annotated[float, Meta(ge=0, lt=1)] = 0.0

    def roll(self, roller: Roller) -> int | float:
        whole = within(self.amount.total(roller), -limits.STAT, "Initiative")
        keeps_decimals = self.tie_breaker and whole < limits.STAT
        return round(whole + self.tie_breaker, 9) if keeps_decimals else whole

    def __str__(self) -> str:
        dice = replace(self.amount, bonus=0)
        number = f"{self.amount.bonus + self.tie_breaker:+.9f}".rstrip("0").rstrip(".")
        if dice != Amount():
            return f"{dice}{number}" if self.tie_breaker else str(self.amount)
        return number[1:] if number[0] == "+" else f"({number})"  # "-3" alone is a bonus


def read_initiative(text: str) -> Initiative:
    """A bare "+2" is a bonus to a d20."""
    dice = fold(text.partition(" #")[0])
    dice = "1d20" + dice if _SIGNED.fullmatch(dice) else dice
    dice = re.sub(r"\A\((-\d*\.\d+)\)\Z", r"\1", dice)
    number = 0.0
    if decimal := _DECIMAL_TERM.search(dice):
        dice, number = dice[: decimal.start()] or "0", float(decimal[0].replace(" ", ""))
    amount = read_amount(dice, what="Initiative") + Amount(bonus=math.floor(number))
    words = read_damage(dice)
    if unused := words.comment or " ".join(part.label for part in words.parts).strip():
        raise RuleError(f"Initiative is a number or dice, so leave out “{unused}”.")
    return Initiative(amount, round(number % 1, 9))


def words_beside(amount: str) -> str:
    """Return what is neither dice nor comment, as "lay on hands" in "12 lay on hands"."""
    pieces = re.split(r"[-+*\s()\[\]]+", amount.partition("#")[0])
    return " ".join(each for each in pieces if re.match(r"(?i)(?!d[\d%])[^\W\d]", each))


def read_healing(text: str, saved: Mapping[str, str]) -> Amount | None:
    """Return how much, or None for "full"."""
    if not any(fold(name) in fold(text) for name in saved):
        refuse_rules(text, text, Use.HEALING)
    return None if fold(text) == "full" else read_amount(text, saved)
