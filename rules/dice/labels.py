"""Reads the words in a roll, and refuses any that look like misplaced notation."""

from rules.dice.modifiers import MODIFIER_WORD
from rules.dice.scanner import COMPARISON, DIE, WORD_END, Scanner, pattern
from rules.names import tidy

FUNCTION = r"(?:floor|ceil|round|abs|min|max)\s*\("
ADVANTAGE = rf"(?P<advantage>adv(?:antage)?|dis(?:adv(?:antage)?)?)[.!?:]*{WORD_END}"
TIMES = rf"x(?=\s*(?:[\d(.{{]|-\d|{DIE}|{FUNCTION}))"

_LETTER = r"[^\s+\-*/()\[\]{},;#<>=≤≥]"
# As in "two-handed", "hit/miss" and "goblins 1-3".
_JOINER = rf"[-/](?!{DIE}|{FUNCTION})(?=[^\x00-`{{-\x7f])|(?<=\d)[-/](?=\d++(?!d))"
_MENTION = r"<(?:[@#]|a?:)[^>\s]*>"
_WORD_START = rf"\s+(?!!|{TIMES})(?P<word>\([^()]*\)|{_MENTION}|{_LETTER}"
_WORD_IN_BRACKETS = pattern(rf"{_WORD_START}(?:{_LETTER}|{_JOINER})*+)")
_WORD_IN_THE_OPEN = pattern(rf"{_WORD_START}(?:{_LETTER}|{_JOINER}|,)*+)")

_BRACKETED = pattern(r"\s*\[([^\]]*)\]")
_ADVANTAGE = pattern(rf"(?<![a-z-])(?<!no )(?<!not )(?<!without )(?<!w/o ){ADVANTAGE}")
_DICE = pattern(rf"(?<![a-z\d])\d*{DIE}")
_MODIFIER = pattern(MODIFIER_WORD)
_NUMBER = pattern(rf"\(?[-+\d.]*\d{WORD_END}|[%^]")
_SPACED_OUT = pattern(
    r"(?:min?|max?|tl?|cs|f|ir|d|keep|drop|reroll|explode)\s+(?:\d|(?:the\s+)?(?:low|high)est)"
)
# Modifiers of other dice bots. As a comment, one would be dropped in silence.
_FOREIGN = pattern(rf"(?:b|p|km|ds|cf|df|sf|ms|i?rg){COMPARISON}?\d+{WORD_END}")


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
        first = scanner.at == start
        if first and _NUMBER.match(text, place):
            raise scanner.error("A number needs + - * or / before it.", "1d20 + 5")
        if first and _FOREIGN.match(text, place):
            raise scanner.error(
                "I don't know this modifier. If it is a comment, put # first.", "5d10t8f1 # b1"
            )
        # Among words, a lone letter is a word, as in "Mr X".
        misplaced = _MODIFIER.match(text, place) and (first or len(found["word"]) > 1)
        if misplaced or (first and _SPACED_OUT.match(text, place)):
            problem = "A modifier goes straight after its dice, with no space before its number."
            raise scanner.error(problem, "4d6kh3 + 2 or 1d6 x 2")
        if advantage := _ADVANTAGE.search(text, place, found.end()):
            advantages.append((advantage["advantage"], advantage.start()))
        scanner.at = found.end()
    return tidy(scanner.typed[start : scanner.at])
