"""A cursor over the text of a roll, and the errors that point into it."""

import re
from typing import NamedTuple

from rules import limits
from rules.dice.arithmetic import TOO_LARGE
from rules.errors import RuleError

# Each character stands for exactly one, so a place in the plain text is a place in what was typed.
_PLAIN = (
    {wide: ord(chr(wide - 0xFEE0).lower()) for wide in range(0xFF01, 0xFF5F)}
    | {upper: upper + 32 for upper in range(ord("A"), ord("Z") + 1)}
    | dict.fromkeys([0xA0, *range(0x2000, 0x200C), 0x202F, 0x3000, 0xFEFF], ord(" "))
    | dict.fromkeys(map(ord, "−–—‐‑"), ord("-"))
    | {ord("×"): ord("*"), ord("÷"): ord("/")}
)
_SIGNS = {"≥": ">=", "≤": "<=", "==": "="}
_CONTEXT = 30

COMPARISON = r"(?:[<>=]=|[<>=≤≥])"
DIE = r"d(?:\d|%|f(?![a-z]))"
# A hyphen before a letter is inside a word, as in "x-ray".
WORD_END = rf"(?=[\s+*/()\[\]{{}},;#<>=≤≥]|-(?![a-z])|-{DIE}|\Z)"


def pattern(source: str) -> re.Pattern[str]:
    """Compile a pattern for the scanner's plain text."""
    return re.compile(source, re.ASCII | re.DOTALL)


def comparison(sign: str) -> str:
    """Return the usual spelling of a comparison sign."""
    return _SIGNS.get(sign, sign)


class NotationError(RuleError):
    """Text that is not a roll. `place` is where the trouble starts."""

    def __init__(self, problem: str, typed: str, place: int, example: str) -> None:
        before = ("…" if place > _CONTEXT else "") + typed[max(0, place - _CONTEXT) : place]
        after = typed[place : place + _CONTEXT] + ("…" if len(typed) > place + _CONTEXT else "")
        super().__init__(f"{problem}\nHere: {before}👉{after}\nThis works: {example}")
        self.place = place


class Reading(NamedTuple):
    """One thing that an ambiguous roll could mean, and how to say just that."""

    text: str
    meaning: str


class AmbiguousRollError(RuleError):
    """A spelling that means different things in different dice bots."""

    def __init__(self, readings: list[Reading]) -> None:
        lines = [f"{reading.text} to {reading.meaning}" for reading in readings]
        super().__init__("\n".join(["That roll has more than one meaning. Write:", *lines]))
        self.readings = readings


class Scanner:
    """Reads `text`, a lower-case copy of what was typed with look-alike characters made plain."""

    __slots__ = ("at", "text", "typed")

    def __init__(self, typed: str) -> None:
        if len(typed) > limits.ROLL_LENGTH:
            raise RuleError(f"A roll can have at most {limits.ROLL_LENGTH} characters.")
        self.typed = typed
        self.text = typed.lower() if typed.isascii() else typed.translate(_PLAIN)
        self.at = 0

    def peek(self, wanted: re.Pattern[str]) -> re.Match[str] | None:
        return wanted.match(self.text, self.at)

    def take(self, wanted: re.Pattern[str]) -> re.Match[str] | None:
        if found := wanted.match(self.text, self.at):
            self.at = found.end()
        return found

    def integer(self, digits: str) -> int:
        """Return the value of digits that were just taken."""
        if abs(value := int(digits)) >= limits.NUMBER:
            raise self.error(TOO_LARGE, "1d6+1000", self.text.rfind(digits, 0, self.at))
        return value

    def error(self, problem: str, example: str, place: int | None = None) -> NotationError:
        """Make an error that points at `place`, or else at whatever comes next."""
        rest = self.text[self.at if place is None or place < 0 else place :]
        return NotationError(problem, self.typed, len(self.text) - len(rest.lstrip()), example)

    def ask(self, start: int, end: int, meanings: dict[str, str]) -> AmbiguousRollError:
        """Make a question that offers each spelling in place of the text from start to end."""
        before, after = self.typed[:start], self.typed[end:]
        return AmbiguousRollError(
            [Reading(before + spelling + after, meaning) for spelling, meaning in meanings.items()]
        )
