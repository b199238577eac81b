"""Dice as they are stored: an amount, and a roll that passes or fails by itself."""

from __future__ import annotations

import hashlib
import itertools
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Annotated

from msgspec import Meta

from rules.core import limits
from rules.core.errors import RuleError
from rules.core.names import fold
from rules.core.values import Value, replace
from rules.dice.arithmetic import Number, bounded
from rules.dice.display import AMOUNT_DETAIL, Working, breakdown, plain_dice
from rules.dice.prefixes import MOST_TEST_DICE, evenly
from rules.dice.reader import NONE_SAVED, parse
from rules.dice.roller import ANY_TERMS, Roller
from rules.dice.spelling import spell
from rules.dice.tree import (
    Binary,
    Call,
    Constant,
    Group,
    Labelled,
    Node,
    Pool,
    Saved,
    Statement,
    has_dice,
    walk,
)

_Count = Annotated[int, Meta(ge=-2 * limits.DICE, le=2 * limits.DICE)]  # a critical doubles it
_Sides = Annotated[int, Meta(ge=1, le=limits.SIDES)]

_PLUS_NUMBER = re.compile(r"\A\s*\+(?=\s*\d)")
# As in "fire and 4" and "fire 4 cold", but not "at goblin 2".
_ANOTHER_AMOUNT = re.compile(r"(?:\band|[&,]) ?\d|\b\d+ [^\W\d]")
_SAMPLES = 500


class Amount(Value, frozen=True):
    """A number that dice may decide: plain dice, then any other terms, then a bonus."""

    dice: Annotated[tuple[tuple[_Count, _Sides], ...], Meta(max_length=limits.ROLL_LENGTH)] = ()
    bonus: Annotated[int, Meta(ge=-limits.NUMBER, le=limits.NUMBER)] = 0
    formula: Annotated[str, Meta(max_length=limits.ROLL_LENGTH)] = ""

    @staticmethod
    def between(low: int, high: int) -> Amount:
        """Return dice that give each number from low to high the same chance."""
        return read_amount(evenly(low, high))

    @property
    def has_dice(self) -> bool:
        return bool(self.dice) or (bool(self.formula) and has_dice(_read(self.formula).expression))

    @property
    def mean(self) -> float:
        """The average, which for a formula is an estimate."""
        plain = self.bonus + sum(count * (sides + 1) / 2 for count, sides in self.dice)
        return plain + _estimate(self.formula) if self.formula else plain

    def total(self, roller: Roller) -> int:
        total = self.bonus
        for count, sides in self.dice:
            if count > 0:
                total += sum(roller.faces(count, sides))
            else:
                total -= sum(roller.faces(-count, sides))
        return total + math.floor(roller.exact(_read(self.formula))) if self.formula else total

    def exact(self, roller: Roller) -> Number:
        """Roll for a total that is not rounded down."""
        plain = Amount(self.dice, self.bonus).total(roller)
        return plain + roller.exact(_read(self.formula)) if self.formula else plain

    def roll(self, roller: Roller) -> tuple[int, Working]:
        """Return the total, and the dice that made it, as in "[3, 4] + 1"."""
        if not roller.shows_dice:
            return self.total(roller), []
        total = self.bonus
        shown: Working = []
        for count, sides in self.dice:
            faces = roller.faces(abs(count), sides)
            total += sum(faces) if count > 0 else -sum(faces)
            if shown or count < 0:
                shown.append(" + " if count > 0 else " - " if shown else "−")
            shown += plain_dice(faces, sides)
        if self.formula:
            result = roller.roll(_read(self.formula))
            total += result.total
            shown += [" + "] * bool(shown) + breakdown(result, AMOUNT_DETAIL)
        if not shown:
            return total, [str(total)]
        if self.bonus:
            shown.append(f" {'+' if self.bonus > 0 else '-'} {abs(self.bonus)}")
        return total, shown

    def doubled(self) -> Amount:
        """Return the amount with twice the dice, as a critical hit has."""
        plain = Amount(tuple((2 * count, sides) for count, sides in self.dice), self.bonus)
        if not self.formula:
            return plain
        return plain + amount_of(_with_dice_doubled(_read(self.formula).expression))

    def __add__(self, other: Amount) -> Amount:
        bonus = self.bonus + other.bonus
        if not self.formula:
            return Amount(self.dice + other.dice, bonus, other.formula)
        later = _joined([*_dice_terms(other.dice), other.formula and _whole(other.formula)])
        first = _whole(self.formula) if other.formula else self.formula
        return Amount(self.dice, bonus, _joined([first, later]))

    def __neg__(self) -> Amount:
        plain = Amount(tuple((-count, sides) for count, sides in self.dice), -self.bonus)
        if not self.formula:
            return plain
        return plain + amount_of(Call("-", (_read(_whole(self.formula)).expression,)))

    def __str__(self) -> str:
        terms = [*_dice_terms(self.dice), self.formula, str(self.bonus or "")]
        return _joined(terms) or "0"


class Trial(Value, frozen=True):
    """A roll that passes at or under what is needed, or else at or over it."""

    dice: Amount
    needed: Amount
    under: bool

    def __str__(self) -> str:
        dice, needed, sign = self.dice, self.needed, "<=" if self.under else ">="
        count, sides = dice.dice[0] if len(dice.dice) == 1 and not dice.formula else (0, 0)
        if count == 1 and sides != 6:
            return f"{str(dice)[1:]}{sign}{needed}"
        plain = self.under and not (dice.bonus or needed.dice or needed.formula)
        if plain and sides == 6 and 0 < count <= min(MOST_TEST_DICE, needed.bonus):
            return f"{count}/{needed}"
        # Straight after several dice, a comparison could count successes.
        return f"{dice}{sign}{needed}" if dice.bonus and dice.dice else f"({dice}){sign}{needed}"


def read_amount(
    text: str, saved: Mapping[str, str] = NONE_SAVED, what: str = "An amount"
) -> Amount:
    """Read a number, or dice that give one. `what` names it in a refusal."""
    return amount_of(one_number(text, saved, what).expression)


def read_trial(text: str, saved: Mapping[str, str] = NONE_SAVED) -> Trial | None:
    """Read a roll such as 3/12 or d100<=60. Return None for a roll of any other kind."""
    statement, *others = parse(text, saved)
    check = statement.check
    if others or statement.repeats > 1 or not check or check.comparison == "=":
        return None
    needed = amount_of(check.target)
    if _fractional(check.target):
        rounding = "ceil" if check.comparison in (">=", "<") else "floor"
        needed = amount_of(Call(rounding, (check.target,)))
    needed += Amount(bonus={">": 1, "<": -1}.get(check.comparison, 0))
    return Trial(amount_of(statement.expression), needed, "<" in check.comparison)


def one_number(text: str, saved: Mapping[str, str], what: str) -> Statement:
    """Read a roll that gives a single number, and has none among its words."""
    # Here "+5" is five points, and no bonus to a d20.
    text = _PLUS_NUMBER.sub("", text)
    statement, *others = parse(text, saved)
    if others or statement.repeats > 1 or statement.check:
        raise RuleError(f"{what} must come to one number. This works: 7, or 2d6+1")
    for words in labels_in(statement.expression):
        if _ANOTHER_AMOUNT.search(fold(words)):
            raise RuleError(
                f"“{words}” has a number that would not be counted. Join amounts with +, as in "
                "10 fire + 4 cold, or put # before a comment."
            )
    return statement


def labels_in(node: Node) -> list[str]:
    return [each.label for each in walk(node) if isinstance(each, Labelled)]


def amount_of(expression: Node) -> Amount:
    """Return the amount that a tree stands for, with its dice in the same order."""
    dice, bonus = [], 0
    others: list[str] = []
    for sign, term in _signed_terms(expression, 1):
        if not has_dice(term) and (value := _constant(term)).denominator == 1:
            bonus += sign * int(value)
        elif not others and (plain := _plain(term)):
            dice += [(sign * plain[0], plain[1])] if plain[0] else []
        else:
            text = spell(term)
            others.append(text if sign > 0 else f"-({text})" if "//" in text else f"-{text}")
    if formula := _joined(others):
        _read(formula)  # one that has grown too long is refused now, and not when it is rolled
    return Amount(tuple(dice), int(bounded(bonus)), formula)


def _signed_terms(node: Node, sign: int) -> Iterator[tuple[int, Node]]:
    match node:
        case Binary(operator="+" | "-"):
            yield from _signed_terms(node.left, sign)
            yield from _signed_terms(node.right, sign if node.operator == "+" else -sign)
        case Call("-", (inner,)):
            yield from _signed_terms(inner, -sign)
        case Labelled(node=inner) | Saved(node=inner):
            yield from _signed_terms(inner, sign)
        case Group(cuts=()):
            for item in node.items:
                yield from _signed_terms(item, sign)
        case _:
            yield _without_minus(node, sign)


def _without_minus(node: Node, sign: int) -> tuple[int, Node]:
    """Move the minus of a product's first factor to the whole product."""
    match node:
        case Call("-", (inner,)):
            return _without_minus(inner, -sign)
        case Labelled(node=inner) | Saved(node=inner) | Group(items=(inner,), cuts=()):
            return _without_minus(inner, sign)
        case Binary(operator="*" | "/"):
            sign, left = _without_minus(node.left, sign)
            return sign, replace(node, left=left)
    return sign, node


def _plain(node: Node) -> tuple[int, int] | None:
    if not isinstance(node, Pool) or not isinstance(node.count, int):
        return None
    sides = len(node.faces)
    return (node.count, sides) if node == Pool(node.count, range(1, sides + 1), node.text) else None


def _constant(node: Node) -> Number:
    return Roller(lambda count, sides: [], ANY_TERMS).exact(Statement(node))


def _dice_terms(dice: tuple[tuple[int, int], ...]) -> list[str]:
    return [f"{count}d{sides}" for count, sides in dice]


def _joined(terms: list[str]) -> str:
    signed = (term if term.startswith("-") else f"+{term}" for term in terms if term)
    return "".join(signed).removeprefix("+")


def _whole(formula: str) -> str:
    return f"floor({formula})" if _fractional(_read(formula).expression) else formula


def _fractional(node: Node) -> bool:
    """Tell if a node may come to a fraction."""
    match node:
        case Constant():
            return node.value.denominator > 1
        case Pool() | Binary(operator="//") | Call(function="floor" | "ceil" | "round"):
            return False
        case Binary():
            return node.operator == "/" or _fractional(node.left) or _fractional(node.right)
        case Call(arguments=items) | Group(items=items):
            return any(map(_fractional, items))
    return _fractional(node.node)


@lru_cache(maxsize=512)
def _read(formula: str) -> Statement:
    return one_number(formula, NONE_SAVED, "An amount")


@lru_cache(maxsize=512)
def _estimate(formula: str) -> float:
    draws = itertools.count()

    def same_every_time(count: int, sides: int) -> list[int]:
        words = memoryview(hashlib.shake_128(b"%d" % next(draws)).digest(4 * count)).cast("I")
        return [word % sides + 1 for word in words]

    roller, statement, totals = Roller(same_every_time), _read(formula), []
    with suppress(RuleError):  # a large formula uses up the roller's budget early
        for _ in range(_SAMPLES):
            totals.append(math.floor(roller.exact(statement)))
    return sum(totals) / max(1, len(totals))


def _with_dice_doubled(node: Node) -> Node:
    match node:
        case Pool(count=int(count), cuts=()):
            return replace(node, count=2 * count)
        case Pool():
            return Group((node, node))
        case Binary():
            return Binary(node.operator, *map(_with_dice_doubled, (node.left, node.right)))
        case Call():
            return Call(node.function, tuple(map(_with_dice_doubled, node.arguments)))
        case Group():
            return Group(tuple(map(_with_dice_doubled, node.items)), node.cuts)
    return node
