"""Saved rolls: what may be saved, and writing their names out in full."""

from collections.abc import Mapping

from rules.dice.labels import ADVANTAGE
from rules.dice.parser import parse
from rules.dice.scanner import DIE, WORD_END, AmbiguousRollError, Scanner, pattern
from rules.errors import RuleError
from rules.names import clean_name, fold

_NOTATION = pattern(rf"{DIE}|{ADVANTAGE}\Z|(?:floor|ceil|round|abs|min|max)\Z")
_PUNCTUATION = frozenset("+*/()[]{},;#!<>=≤≥×÷")
# Where a term can start, or else text in which a name is only a word.
_TERM_START = pattern(
    rf"(?P<lead>(?:\A|;)\s*(?:\d+\s*[x#]\s*|\d+\s+|{ADVANTAGE}\s*)*|[-+*/({{,<>=≤≥]\s*)"
    r"|\[[^\]]*\]|(?:#|\s!).*"
)
_NAME_END = pattern(rf"{WORD_END}|(?=-)")
_ARITHMETIC_AHEAD = pattern(r"\s*(?:[-+*/<>=≤≥]|x\s*\d)")
_ADJUSTMENT_AHEAD = pattern(r"\s*[-+]")
_STATEMENT_END = pattern(r"\s*(?:[;#]|\Z)")


def roll_name(typed: str) -> str:
    """Return a name for a saved roll, refusing one that would be read as notation."""
    name = clean_name(typed)
    if not name[0].isalpha() or _PUNCTUATION & set(name) or _NOTATION.match(fold(name)):
        raise RuleError(
            "A saved roll's name starts with a letter and cannot look like dice or arithmetic. "
            "This works: sneak attack"
        )
    return name


def is_notation(text: str) -> bool:
    """Tell if text stands by itself, with no saved roll to look up."""
    try:
        parse(text)
    except RuleError as error:
        return isinstance(error, AmbiguousRollError)
    return True


def expand(text: str, saved: Mapping[str, str]) -> str:
    """Replace each saved name that stands where a term could. `saved` maps names to dice."""
    plain = Scanner(text).text
    dice = {fold(name): roll for name, roll in saved.items()}
    if whole := dice.get(fold(text)):
        commented = parse(whole)[-1].comment
        return whole if commented else f"{whole} # {text.strip()}"
    longest = max(map(len, dice), default=0)
    pieces, done = [], 0
    for found in _TERM_START.finditer(plain):
        start = found.end()
        if found["lead"] is None or start < done:
            continue
        for end in range(min(len(text), start + longest), start, -1):
            name = text[start:end]
            if _NAME_END.match(plain, end) and name == name.strip() and fold(name) in dice:
                term = _as_term(name, dice[fold(name)], found["lead"].strip(), plain[end:])
                pieces += [text[done:start], term]
                done = end
                break
    return "".join([*pieces, text[done:]])


def _as_term(name: str, dice: str, before: str, after: str) -> str:
    statements = parse(dice)
    first = statements[0]
    source = "; ".join(statement.source.strip() for statement in statements)
    single = len(statements) == 1 and first.repeats == 1
    opens_statement = before[-1:] not in set("-+*/({,<>=≤≥")
    if before in ("", ";") and _STATEMENT_END.match(after):
        return source
    if single and opens_statement and not _ARITHMETIC_AHEAD.match(after):
        return source
    if single and not first.check:
        return f"({source})"
    adjustable = single and first.check and first.check.roll_under
    if adjustable and opens_statement and _ADJUSTMENT_AHEAD.match(after):
        return source
    raise RuleError(f"“{name}” is {source}, which cannot be part of a larger roll. Roll it alone.")
