"""Reads the words in a roll, and refuses any that look like misplaced notation."""

from rules.dice.modifiers import MODIFIER_WORD
from rules.dice.scanner import DIE, WORD_END, Scanner, pattern
from rules.names import tidy

FUNCTION = r"(?:floor|ceil|round|abs|min|max)\s*\("
ADVANTAGE = rf"(?P<advantage>adv(?:antage)?|dis(?:adv(?:antage)?)?)[.!?:]*{WORD_END}"
TIMES = rf"x(?=\s*(?:[\d(.{{]|-\d|{DIE}|{FUNCTION}))"

_LETTER = r"[^\s+\-*/()\[\]{},;#<>=≤≥]"
# As in "two-handed", "hit/miss" and "goblins 1-3".
_JOINER = rf"[-/](?!{DIE}|{FUNCTION})(?=[^\x00-`{{-\x7f])|(?<=\d)[-/](?=\d++(?!d))"
_WORD_START = rf"\s+(?!!|{TIMES})(?P<word>\([^()]*\)|{_LETTER}"
_WORD_IN_BRACKETS = pattern(rf"{_WORD_START}(?:{_LETTER}|{_JOINER})*+)")
_WORD_IN_THE_OPEN = pattern(rf"{_WORD_START}(?:{_LETTER}|{_JOINER}|,)*+)")

_BRACKETED = pattern(r"\s*\[([^\]]*)\]")
_ADVANTAGE = pattern(rf"\(?{ADVANTAGE}")
_DICE = pattern(rf"(?<![a-z\d])\d*{DIE}")
_MODIFIER = pattern(MODIFIER_WORD)
_NUMBER = pattern(rf"\(?[-+\d.]*\d{WORD_END}|[%^]")
_SPACED_OUT = pattern(
    r"(?:min?|max?|tl?|cs|f|ir|d|keep|drop|reroll|explode)\s+(?:\d|(?:the\s+)?(?:low|high)est)"
)


def read_bracketed(scanner: Scanner) -> str | None:
    """Read a label in square brackets."""
    found = scanner.take(_BRACKETED)
    return tidy(scanner.typed[found.start(1) : found.end(1)]) if found else None


def read_words(scanner: Scanner, advantages: list[tuple[str, int]], *, nested: bool) -> str:
    """Read words up to the next operator, noting in `advantages` any "adv" or "dis" among them."""
    text, start = scanner.text, scanner.at
    while found := scanner.peek(_WORD_IN_BRACKETS if nested else _WORD_IN_THE_OPEN):
        place = found.start("word")
        if _DICE.search(text, place, found.end()):
            problem = "Put + before more dice, or ; before another roll. To drop dice, write dl."
            raise scanner.error(problem, "1d20 + 1d4")
        if scanner.at == start and _NUMBER.match(text, place):
            raise scanner.error("A number needs + - * or / before it.", "1d20 + 5")
        if _MODIFIER.match(text, place) or (scanner.at == start and _SPACED_OUT.match(text, place)):
            problem = "A modifier goes straight after its dice, with no space before its number."
            raise scanner.error(problem, "4d6kh3 + 2 or 1d6 x 2")
        if advantage := _ADVANTAGE.match(text, place):
            advantages.append((advantage["advantage"], place))
        scanner.at = found.end()
    return tidy(scanner.typed[start : scanner.at])
